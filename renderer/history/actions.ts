/** Narrows History to one file's commits, across renames. */
export function showFileHistory(_path: string, _rev?: string): void {}

/** Narrows History to one branch or tag. */
export function showRefHistory(_fullName: string): void {}

/** Shows a branch against its merge base with the current or default branch, with viewed marks. */
export function reviewBranch(_name: string): void {}

/** Compares the current branch with another branch or commit. */
export function compareWith(_rev: string): void {}
