export const AGENT_ID = "claude-code";
