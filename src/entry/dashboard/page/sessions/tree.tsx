// A session from its top summary down to its messages. Each level is fetched as it is opened.
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { MessageNode, SummaryNode } from "../../../../archive/nodes.ts";
import type { Role } from "../../../../domain/message.ts";
import type { Marked } from "../../server/marked.ts";
import type { ShownNode } from "../../server/sessions.ts";
import { useAnswer } from "../api.ts";
import { clock, counted } from "../format.ts";
import { Loaded } from "../parts/layout.tsx";
import { cut, MarkedText } from "../parts/marked-text.tsx";

export const SPEAKERS: Record<Role, string> = {
  user: "You",
  assistant: "Agent",
  tool: "Tool call",
  output: "Output",
  system: "Client",
  compaction: "Compaction",
};

interface Context {
  query: string;
  /** The ids from a search hit up to the top. */
  trail: string[];
}

export function TreeNode({ node, ...context }: Context & { node: ShownNode }): VNode {
  const item = useRef<HTMLLIElement>(null);
  const isHit = context.trail[0] === node.id;
  useEffect(() => {
    if (!isHit) return;
    item.current?.focus({ preventScroll: true });
    item.current?.scrollIntoView();
  }, [isHit]);
  return (
    <li ref={item} tabIndex={isHit ? -1 : undefined} aria-current={isHit}>
      {node.kind === "message" ? (
        <Message node={node} query={context.query} isHit={isHit} />
      ) : (
        <Summary node={node} {...context} />
      )}
    </li>
  );
}

function Summary({ node, ...context }: Context & { node: ShownNode & SummaryNode }): VNode {
  const [isOpen, setOpen] = useState(context.trail.indexOf(node.id) > 0);
  const { id, depth, author, messages, startedAt, endedAt } = node;
  return (
    <>
      <div class="summary">
        <SummaryText {...node} />
        <p class="quiet">
          <button type="button" class="plain opener" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            {counted(messages, "message")}
            {depth > 0 && ", in parts"}
          </button>
          {clock(startedAt)} to {clock(endedAt)}
          {author !== "local" && ` · summary by ${author}`}
        </p>
      </div>
      {isOpen && <Sources id={id} {...context} />}
    </>
  );
}

function Sources({ id, ...context }: Context & { id: string }): VNode {
  return (
    <Loaded answer={useAnswer("sources", { id, query: context.query })}>
      {(nodes) => (
        <ol>
          {nodes.map((node) => (
            <TreeNode key={node.id} node={node} {...context} />
          ))}
        </ol>
      )}
    </Loaded>
  );
}

function Message({ node, query, isHit }: { node: ShownNode & MessageNode; query: string; isHit: boolean }): VNode {
  const { id, role, subagentId, at, isAbandoned, isClipped } = node;
  const [isWhole, setWhole] = useState(isHit && isClipped);
  return (
    <div class={`message ${role}`}>
      <p class="speaker">
        {subagentId && role === "assistant" ? "Subagent" : SPEAKERS[role]}
        {isAbandoned && " (rewound)"} <span class="when">{clock(at)}</span>
      </p>
      <div>
        {isWhole ? (
          <WholeText id={id} query={query} />
        ) : (
          <p class="text">
            <MarkedText {...node} />
          </p>
        )}
        {isClipped && (
          <button type="button" class="plain" onClick={() => setWhole(!isWhole)}>
            {isWhole ? "Show less" : "Show all"}
          </button>
        )}
      </div>
    </div>
  );
}

function WholeText(input: { id: string; query: string }): VNode {
  return (
    <Loaded answer={useAnswer("wholeText", input)}>
      {(marked) => (
        <p class="text">
          <MarkedText {...marked} />
        </p>
      )}
    </Loaded>
  );
}

/** As in "Asked: " and "Files: ". */
const LABEL = /^[A-Z][a-z]{2,10}: /;
const AFTER_LINE = /(?<=\n)/;

/** A summary a line at a time, with the lines' labels in the margin. */
function SummaryText(summary: Marked): VNode {
  return (
    <>
      {cut(summary, summary.text.split(AFTER_LINE)).map((line, index) => {
        const [label = ""] = LABEL.exec(line.text) ?? [];
        const [, rest = line] = cut(line, [label, line.text.slice(label.length)]);
        return (
          <p key={index} class={label ? "text labelled" : "text"}>
            {label && <span class="when">{label.replace(":", "")}</span>}
            <span>
              <MarkedText {...rest} />
            </span>
          </p>
        );
      })}
    </>
  );
}
