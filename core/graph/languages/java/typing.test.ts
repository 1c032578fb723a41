import { expect, test } from 'vitest';
import { callersOf, graphOf, symbolOf } from '../../../../testing/graph';
import { markedCalls } from '../../../../testing/marked-calls';

test('overloads are chosen by the types of their arguments, as javac chooses', async () => {
  const { found, marked } = await markedCalls({
    'Out.java': `import java.io.File; import java.util.*;
      interface Visitor { void visit(Leaf leaf); }
      class Node {} class Leaf extends Node { void own() {} }
      class Out {
        void put(Object a) {} void put(String a) {} void put(long a) {} void put(Node a) {} void put(File a) {}
        void each(Visitor a) {} void each(String a) {} void put(int[] a) {} void put(Node a, Node... rest) {}
        <T> T read(Class<T> type) { return null; }
        void run(Leaf leaf, File file, Integer boxed, List<Leaf> all, char letter, int[] numbers) {
          put("a" + 1); // -> Out.put~2
          put(letter + 1); // -> Out.put~3
          put(boxed); // -> Out.put
          put(all.get(0)); // -> Out.put~4
          put(all); // -> Out.put
          put(file); // -> Out.put~5
          each(one -> one.own()); // -> Out.each Leaf.own
          put(numbers); // -> Out.put~6
          put(leaf, leaf, leaf); // -> Out.put~7
          read(Leaf.class).own(); // -> Out.read Leaf.own
        }
      }`,
  });
  expect(found).toEqual(marked);
});

test('an overload with other parameter types is not an override', async () => {
  const graph = await graphOf({
    'A.java': `class A { void put(int a) {} void run() { put(1); } }
      class B extends A { void put(String a) {} void put(int a) {} }`,
  });
  expect([callersOf(graph, 'B.put'), callersOf(graph, 'B.put~2')]).toEqual([[], ['A.java:1']]);
});

const withUser = (fields: string) =>
  graphOf({
    'User.java': `import lombok.*; @Data @Builder @With @AllArgsConstructor class User { ${fields} }
      record Pet(${fields.includes('name') ? 'String name' : ''}) { void feed() {} }`,
    'Main.java': `class Main { void run(User user, Pet pet) {
      user.getName();
      user.setName("a");
      user.withName("a").isActive();
      User.builder().name("a").build().getPet().feed();
      pet.name(); user.toString(); new User(true, pet, "a");
    } }`,
  });

test('a generated member is a use of its field, and is missing once the field is gone', async () => {
  const graph = await withUser('boolean active; Pet pet; String name;');
  expect(callersOf(graph, 'User.name')).toEqual(['Main.java:2', 'Main.java:3', 'Main.java:4', 'Main.java:5']);
  expect(['active', 'feed', 'Pet.name', 'User.User'].flatMap((name) => callersOf(graph, name))).toEqual([
    'Main.java:4',
    'Main.java:5',
    'Main.java:6',
    'Main.java:6',
  ]);
  expect(graph.unresolvedIn('Main.java')).toEqual([]);

  const without = await withUser('boolean active; Pet pet;');
  const missing = without.unresolvedIn('Main.java').filter(({ reason }) => reason === 'missing');
  expect(missing.map(({ name }) => name)).toEqual(['getName', 'setName', 'withName', 'name', 'name']);
  expect(symbolOf(without, 'User.User').arity).toEqual({ min: 2, max: 2 });
});
