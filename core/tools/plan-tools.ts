import type { Tool } from './tool';

export const planTools: Tool[] = [];
