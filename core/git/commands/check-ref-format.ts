import type { GitFolder } from '../repository';
import { readGit } from '../run';

/** Whether Git allows a ref of this full name. */
export async function isValidRefName(folder: GitFolder, ref: string): Promise<boolean> {
  return (
    !ref.includes('\0') && (await readGit(folder, ['check-ref-format', ref], { expect: [1] })).code === 0
  );
}
