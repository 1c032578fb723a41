import type { Command } from 'commander';

export function addAssistantCommands(_program: Command): void {}
