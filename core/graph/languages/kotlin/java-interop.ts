import type { Node } from 'web-tree-sitter';
import { fileScope, type SymbolId, unknown } from '../../facts';
import type { Language } from '../../language';
import type { KotlinWalker } from './walker';

/** Binds the getter and the setter through which Java uses a property. */
export function addAccessors({ facts }: KotlinWalker, node: Node, id: SymbolId): void {
  const { name, kind, exported, value = unknown } = facts.symbolAt(id);
  if (kind !== 'field' || !exported || !/^[a-z]/.test(name)) return;
  const isFlag = /^is[A-Z]/.test(name);
  const suffix = isFlag ? name.slice(2) : name.charAt(0).toUpperCase() + name.slice(1);
  const isMutable = node.children.some(({ type }) => type === 'var');
  for (const accessor of [...(isFlag ? [] : [`get${suffix}`]), ...(isMutable ? [`set${suffix}`] : [])]) {
    facts.bind(accessor, facts.expr('accessor', id, facts.expr('function', value)));
    facts.alsoKnownAs(accessor, facts.expr('symbol', id));
  }
}

/** Java names the top level of `Shapes.kt` as the class `ShapesKt`. */
const isFileClass = (name: string) => /^[A-Z]\w*Kt$/.test(name);

/** Returns Java's support, extended so that the class of a Kotlin file stands for that file's package. */
export function withKotlinFiles(java: Language): Language {
  return {
    ...java,
    extract(root, builder) {
      java.extract(root, builder);
      const { expressions, scopes, uses } = builder.facts;
      const own = scopes[fileScope];
      for (const [id, node] of expressions.entries()) {
        if (node[0] === 'member' && isFileClass(node[2])) expressions[id] = ['union', node[1]];
        const isBare = node[0] === 'name' && isFileClass(node[1]);
        if (isBare && !own?.bindings.some(({ name }) => name === node[1]))
          builder.bind(node[1], builder.expr('namespace', own?.namespace ?? ''), fileScope);
      }
      builder.facts.uses = uses.filter(({ name }) => !isFileClass(name));
    },
  };
}
