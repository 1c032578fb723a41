import { globSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { McpClient } from '../../../core/schemas/mcp';
import { applicationSettingsFolder } from '../../../core/settings/home';

interface ClientInfo {
  name: string;
  /** Its settings for the user, which hold in every project. */
  file(): string;
  section: 'mcpServers' | 'servers';
  /** What its entries have besides a command. */
  fields?: { type: 'stdio' };
}

/** Installed as an MSIX package, it reads a private copy of `%APPDATA%` once that exists. */
function claudeDesktopFolder(): string {
  const { LOCALAPPDATA } = process.env;
  if (process.platform === 'win32' && LOCALAPPDATA) {
    const [packaged] = globSync('Packages/Claude_*/LocalCache/Roaming/Claude', { cwd: LOCALAPPDATA });
    if (packaged) return join(LOCALAPPDATA, packaged);
  }
  return join(applicationSettingsFolder(), 'Claude');
}

export const clients: Record<McpClient, ClientInfo> = {
  'claude-desktop': {
    name: 'Claude Desktop',
    file: () => join(claudeDesktopFolder(), 'claude_desktop_config.json'),
    section: 'mcpServers',
  },
  'claude-code': {
    name: 'Claude Code',
    file: () => join(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json'),
    section: 'mcpServers',
    fields: { type: 'stdio' },
  },
  cursor: {
    name: 'Cursor',
    file: () => join(homedir(), '.cursor', 'mcp.json'),
    section: 'mcpServers',
    fields: { type: 'stdio' },
  },
  vscode: {
    name: 'VS Code',
    file: () => join(applicationSettingsFolder(), 'Code', 'User', 'mcp.json'),
    section: 'servers',
    fields: { type: 'stdio' },
  },
  'gemini-cli': {
    name: 'Gemini CLI',
    file: () => join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini', 'settings.json'),
    section: 'mcpServers',
  },
};
