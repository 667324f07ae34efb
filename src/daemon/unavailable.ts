/**
 * What an agent is told where a hook is registered and Gravitas cannot run. Hook entries hold this text, so a change
 * makes Codex review them again, and it has no character that `sh`, `cmd` or JSON would need escaped.
 */
export const UNAVAILABLE =
  "Gravitas guards this project but cannot run on this machine: its launcher or Node 20+ is missing. " +
  "Stop and ask the person to install Gravitas and run: gravitas init. " +
  "To work without it, they can run gravitas uninstall or delete the gravitas hooks from the settings of this host.";
