import type { Command } from 'commander';

export function addPlanCommands(_program: Command): void {}
