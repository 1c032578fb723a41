import { z } from 'zod';
import { objectIdSchema } from '../schemas/git';
import type { ReflogEntry, Stash, Worktree } from '../schemas/refs';
import { channel } from './channel';

const name = z.string().min(1);

export const refsChannels = {
  'branch.create': channel(z.object({ name, rev: name })).returns(),
  'branch.branchOff': channel(z.object({ name })).returns(),
  'branch.rename': channel(z.object({ from: name, to: name })).returns(),
  'branch.track': channel(z.object({ branch: name, upstream: name.nullable() })).returns(),
  'tag.create': channel(z.object({ name, rev: name, message: z.string() })).returns(),
  'tag.delete': channel(z.object({ name })).returns(),
  'stash.list': channel(z.void(), ['refs']).returns<Stash[]>(),
  'stash.create': channel(
    z.object({ message: z.string(), untracked: z.boolean(), paths: z.array(name).optional() }),
  ).returns(),
  'stash.apply': channel(z.object({ id: objectIdSchema, drop: z.boolean() })).returns<{
    conflicted: boolean;
  }>(),
  'worktree.list': channel(z.void(), ['refs']).returns<Worktree[]>(),
  'worktree.add': channel(z.object({ folder: name, branch: name })).returns<string>(),
  'worktree.remove': channel(z.object({ path: name })).returns(),
  'reflog.read': channel(
    z.object({ ref: z.string().regex(/^(?:HEAD$|refs\/)/), limit: z.int().positive() }),
    ['refs'],
  ).returns<ReflogEntry[]>(),
};
