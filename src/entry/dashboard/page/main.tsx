import { render } from "preact";
import { takeKey } from "./api.ts";
import { App } from "./app.tsx";
import "./styles/base.css";
import "./styles/parts.css";
import "./styles/frame.css";
import "./styles/overview.css";
import "./styles/memories.css";
import "./styles/sessions.css";

if (takeKey()) location.replace(`/ui/${location.hash}`);
else render(<App />, document.body);
