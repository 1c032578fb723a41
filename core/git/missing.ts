import { type Message, msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';

function howToInstallGit(): Message {
  const { platform } = process;
  if (platform === 'win32') {
    return msg`Install Git 2.38 or later with "winget install Git.Git", or from git-scm.com, then restart GitManager.`;
  }
  return platform === 'darwin'
    ? msg`Install Git 2.38 or later with "xcode-select --install" or "brew install git".`
    : msg`Install Git 2.38 or later with your package manager, such as "sudo apt install git", or from git-scm.com.`;
}

/** The refusal for when Git is missing or too old. */
export function needsGit(
  cause = msg`This needs Git 2.38 or later. Without it, the repository is read-only.`,
) {
  return new Refusal('git_missing', cause, howToInstallGit());
}
