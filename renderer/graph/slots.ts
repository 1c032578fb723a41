import type { SymbolKey } from '../../core/schemas/scene';
import { createComponentSlot, createMenuSlot } from '../app/create-slot';
/** In the menu of a symbol, wherever the graph lists or draws one. */
export const symbolMenu = createMenuSlot<SymbolKey>();

/** Below the radar, for the symbol that is selected in it. */
export const radarFooter = createComponentSlot<{ symbol: SymbolKey }>();
