import { z } from 'zod';
import { objectIdSchema } from '../schemas/git';
import type { BranchStates, ReflogEntry, Stash, Worktree } from '../schemas/refs';
import { stashPartSchema } from '../schemas/refs';
import { channel } from './channel';

const name = z.string().min(1);

export const refsChannels = {
  'branch.create': channel('write', z.object({ name, rev: name })).returns(),
  'branch.branchOff': channel('write', z.object({ name })).returns(),
  'branch.rename': channel('write', z.object({ from: name, to: name })).returns(),
  'branch.track': channel('write', z.object({ branch: name, upstream: name.nullable() })).returns(),
  'branch.fastForward': channel('write', z.object({ branches: z.array(name).min(1) })).returns(),
  /** The counts come first, as progress. It can be slow, so the page asks again by itself, and no write waits for it. */
  'branch.states': channel('read', z.enum(['branch', 'remote'])).returns<BranchStates, BranchStates>(),
  'tag.create': channel('write', z.object({ name, rev: name, message: z.string() })).returns(),
  'tag.delete': channel('write', z.object({ name })).returns(),
  'stash.list': channel('read', z.void(), ['refs']).returns<Stash[]>(),
  'stash.create': channel(
    'write',
    z.object({ message: z.string(), untracked: z.boolean(), paths: z.array(name).optional() }),
  ).returns(),
  'stash.createPart': channel('write', z.object({ message: z.string(), part: stashPartSchema })).returns(),
  'stash.apply': channel('write', z.object({ id: objectIdSchema, drop: z.boolean() })).returns<{
    conflicted: boolean;
  }>(),
  'worktree.list': channel('read', z.void(), ['refs']).returns<Worktree[]>(),
  'worktree.add': channel('write', z.object({ folder: name, branch: name })).returns<string>(),
  'worktree.remove': channel('write', z.object({ path: name })).returns(),
  'reflog.read': channel(
    'read',
    z.object({ ref: z.string().regex(/^(?:HEAD$|refs\/)/), limit: z.int().positive() }),
    ['refs'],
  ).returns<ReflogEntry[]>(),
};
