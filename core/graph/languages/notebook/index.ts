import type { Language } from '../../language';
import { python } from '../python';
import { codeLinesOf } from './cells';
import { preprocess } from './preprocess';

/** Jupyter notebooks, read as one Python module. Every position is that in the `.ipynb` file. */
export const notebook: Language = {
  ...python,
  version: python.version * 100 + 1,
  grammars: { '.ipynb': 'python' },
  canRead: (json) => codeLinesOf(json) !== undefined,
  preprocess,
  extract(root, builder) {
    python.extract(root, builder);
    for (const symbol of builder.facts.symbols)
      symbol.signature = symbol.signature
        .replace(/\\n(?:", ")? ?/g, ' ')
        .replaceAll('\\"', '"')
        .trim();
  },
  stubs: python.stubs && JSON.stringify({ cells: [{ cell_type: 'code', source: python.stubs }] }),
};
