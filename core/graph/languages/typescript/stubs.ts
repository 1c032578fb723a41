import { stubsFor } from '../stub-text';

const callback = (names: string, result: string) => stubsFor(names, `#(f: (item: T) => unknown): ${result};`);

/** Type stubs for the built-in and React APIs that pass the repository's own values through. */
export const stubs = `
interface Array<T> {
  '[]': T;
  ${callback('find findLast', 'T')} ${callback('filter', 'T[]')} ${callback('forEach some every findIndex findLastIndex', 'void')}
  map<U>(f: (item: T) => U): U[]; flatMap<U>(f: (item: T) => U[]): U[];
  reduce<U>(f: (sum: U, item: T) => unknown, first: U): U;
  sort(f: (a: T, b: T) => number): T[]; toSorted(f: (a: T, b: T) => number): T[];
  at(): T; pop(): T; shift(): T; slice(): T[]; splice(): T[]; concat(): T[]; reverse(): T[]; toReversed(): T[];
  values(): T[]; entries(): [number, T][]; flat(): T; toSpliced(): T[]; with(): T[]; push(...items: T[]): number;
  static from<U>(items: U[]): U[];
}
interface ReadonlyArray<T> extends Array<T> {}
interface Set<T> extends Array<T> {}
interface ReadonlySet<T> extends Array<T> {}
interface Map<K, V> { '[]': [K, V]; get(): V; keys(): K[]; values(): V[]; entries(): [K, V][]; forEach(f: (value: V, key: K) => void): void }
interface ReadonlyMap<K, V> extends Map<K, V> {}
interface WeakMap<K, V> extends Map<K, V> {}
interface Promise<T> {
  then<U>(f: (value: T) => U): Promise<U>; catch(): Promise<T>; finally(): Promise<T>;
  resolve<U>(value: U): Promise<U>; all<U>(values: Promise<U>[]): Promise<U[]>;
}
interface Object {
  values<T>(table: T): T[keyof T][]; entries<T>(table: T): [string, T[keyof T]][];
  freeze<T>(value: T): T; assign<T, U>(target: T, source: U): T & U;
}
interface Iterable<T> { '[]': T }
interface IterableIterator<T> extends Array<T> { next(): { value: T } }
interface Generator<T> extends IterableIterator<T> {}
interface AsyncGenerator<T> extends IterableIterator<T> {}
interface WeakRef<T> { deref(): T }
interface Component<P, S> { props: P; state: S }
interface PureComponent<P, S> extends Component<P, S> {}
type FC<P> = (props: P) => void;
type FunctionComponent<P> = FC<P>;
interface RefObject<T> { current: T }
interface MutableRefObject<T> { current: T }
declare function forwardRef<T, P>(render: FC<P>): FC<P>;
declare function memo<T>(component: T): T;
declare function createRef<T>(): RefObject<T>;
declare function useRef<T>(first: T): RefObject<T>;
declare function useState<T>(first: T): [T, void];
declare function useMemo<T>(make: () => T): T;
declare function useCallback<T>(callback: T): T;
declare function createContext<T>(first: T): RefObject<T>;
declare function useContext<T>(context: RefObject<T>): T;
`;
