import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { withoutProgress } from '../formats/progress';
import { gitFailure } from '../run';

/** The first that matches wins: ssh ends each of its failures with the same general lines. */
const knownFailures: [RegExp, (output: string) => Refusal][] = [
  [
    /REMOTE HOST IDENTIFICATION HAS CHANGED/,
    (output) =>
      new Refusal(
        'login_refused',
        msg`The server's host key is not the one that you accepted before.`,
        msg`Someone may be posing as it. Ask its owner whether the key changed, and only then remove the old one from known_hosts.`,
        output,
      ),
  ],
  [
    /Host key verification failed/,
    (output) =>
      new Refusal(
        'login_refused',
        msg`The server's host key is not trusted.`,
        msg`Check its fingerprint with the server's owner, then accept it or add it to known_hosts.`,
        output,
      ),
  ],
  [
    /Permission denied \(|Too many authentication failures/,
    (output) =>
      new Refusal(
        'login_refused',
        msg`The server refused your SSH login.`,
        msg`Check the passphrase, and that your public key is added to your account there.`,
        output,
      ),
  ],
  [
    /could not read (?:Username|Password)/,
    (output) =>
      new Refusal(
        'login_refused',
        msg`The server wants a login, and there was nowhere to ask for it.`,
        msg`Do this from the window, or set up a Git credential helper.`,
        output,
      ),
  ],
  [
    /Authentication failed|returned error: 40[17]/,
    (output) =>
      new Refusal(
        'login_refused',
        msg`The server refused your user name or password.`,
        msg`Try again. Many hosts want a personal access token in place of the password.`,
        output,
      ),
  ],
  [
    /returned error: 403|Permission to .* denied/,
    (output) =>
      new Refusal(
        'login_refused',
        msg`Your account is not allowed to do this on the server.`,
        msg`Ask the repository's owner for access, or check what your token permits.`,
        output,
      ),
  ],
  [
    /SSL certificate problem|certificate verification failed|certificate subject name/,
    (output) =>
      new Refusal(
        'git_failed',
        msg`The server's certificate could not be verified.`,
        msg`Check the address and this computer's clock. For a company's own authority, set http.sslCAInfo.`,
        output,
      ),
  ],
  [
    /Could(?: not|n't) (?:resolve (?:host|proxy)|connect to server)|(?:Failed|unable) to connect to|unable to look up|ssh: connect to host|Connection (?:refused|reset|timed out|closed by)|Operation (?:timed out|too slow)|Network is unreachable|Empty reply from server|returned error: 50[234]|early EOF/,
    (output) =>
      new Refusal(
        'offline',
        msg`The server could not be reached.`,
        msg`Check your connection, VPN or proxy, and the remote's address, then try again.`,
        output,
      ),
  ],
  [
    /repository (?:'.*' )?(?:not found|does not exist)|does not appear to be a git repository/i,
    (output) =>
      new Refusal(
        'not_found',
        msg`There is no repository at that address.`,
        msg`Check the address. A private repository also looks like this to an account without access.`,
        output,
      ),
  ],
];

/** Says why a command that talks to a remote failed, from what it printed. */
export function transportFailure(command: string, stderr: string): Refusal {
  const output = withoutProgress(stderr);
  return knownFailures.find(([pattern]) => pattern.test(output))?.[1](output) ?? gitFailure(command, output);
}
