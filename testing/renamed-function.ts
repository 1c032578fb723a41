import type { Sandbox } from './sandbox';

const price = (name: string) => `export function ${name}(item: string) {\n  return item.length * 100;\n}\n`;

/**
 * `main` renames `price` to `cost`, and `feature`, which is checked out, adds a call by the old name in its second
 * commit. Git merges the two cleanly.
 */
export function renamedFunction(sandbox: Sandbox, more: Record<string, string> = {}) {
  const project = sandbox.repository();
  project.commit('Start', { 'src/price.ts': price('price'), ...more });
  project.git('branch', 'feature');
  const rename = project.commit('Rename price', { 'src/price.ts': price('cost') });
  project.git('switch', 'feature');
  project.commit('Write notes', { 'notes.md': 'Notes\n' });
  const call = project.commit('Add the cart', {
    'src/cart.ts':
      "import { price } from './price';\n\nexport function total() {\n  return price('tea');\n}\n",
  });
  return { project, rename, call };
}
