import { create, type StateCreator } from 'zustand';
import type { OpenRepository, WindowState } from '../../core/api/window';
import type { Settings } from '../../core/schemas/settings';
import { type Api, apiFor, bridge } from './api';
import { applyLanguage } from './language';

/**
 * The page's link to the main process. A visit is the time from opening a repository in this window until
 * leaving it; each visit has a number, and its own `api`.
 */
interface Connection {
  state: WindowState;
  api: Api;
}

const useConnection = create<{ current: Connection | null }>(() => ({ current: null }));
const leaveListeners = new Set<(left: WindowState, next: WindowState) => void>();

function connected(current: Connection | null): Connection {
  if (!current) throw new Error('The window is not connected yet.');
  return current;
}

function receive(state: WindowState): void {
  const { current } = useConnection.getState();
  if (current && state.visit < current.state.visit) return;
  const isSameVisit = current?.state.visit === state.visit;
  if (current && !isSameVisit) for (const listener of leaveListeners) listener(current.state, state);
  applyLanguage(state);
  useConnection.setState({ current: { state, api: isSameVisit ? current.api : apiFor(state.visit) } });
}

export async function connectWindow(): Promise<WindowState> {
  bridge.onEvent((event) => event.kind === 'state' && receive(event.state));
  receive(await apiFor(0)('window.state', undefined));
  return currentWindowState();
}

/** Runs whenever the window leaves its repository. */
export function onLeaveRepository(listener: (left: WindowState, next: WindowState) => void): void {
  leaveListeners.add(listener);
}

/** Makes a store that is reset whenever the window leaves its repository. */
export function createRepositoryStore<State>(initializer: StateCreator<State>) {
  const store = create(initializer);
  onLeaveRepository(() => store.setState(store.getInitialState(), true));
  return store;
}

/** Makes a store of which each tab has its own state, for as long as the page lives. `onLeave` tidies it first. */
export function createTabStore<State>(initializer: StateCreator<State>, onLeave = (state: State) => state) {
  const store = create(initializer);
  const saved = new Map<string | undefined, State>();
  onLeaveRepository((left, next) => {
    saved.set(left.repository?.root, onLeave(store.getState()));
    for (const root of saved.keys()) if (!root || !left.tabs.includes(root)) saved.delete(root);
    store.setState(saved.get(next.repository?.root) ?? store.getInitialState(), true);
  });
  return store;
}

/** An `Api` for the current repository that works again whenever the window returns to its tab. */
export function currentTabApi(): Api {
  const [first, root] = [currentApi(), currentWindowState().repository?.root];
  return (...call) => (currentWindowState().repository?.root === root ? currentApi() : first)(...call);
}

/** For code outside React. Keep the result for the length of a job, so that it cannot reach the next repository. */
export function currentApi(): Api {
  return connected(useConnection.getState().current).api;
}

export function currentWindowState(): WindowState {
  return connected(useConnection.getState().current).state;
}

export function currentSettings(): Settings {
  return currentWindowState().settings;
}

export function useApi(): Api {
  return useConnection(({ current }) => connected(current).api);
}

export function useWindowState(): WindowState {
  return useConnection(({ current }) => connected(current).state);
}

export function useSettings(): Settings {
  return useWindowState().settings;
}

/** For components that are shown only while a repository is open. */
export function useRepository(): OpenRepository {
  const { repository } = useWindowState();
  if (!repository) throw new Error('No repository is open.');
  return repository;
}
