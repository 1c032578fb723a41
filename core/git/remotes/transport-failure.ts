import { type Message, msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { withoutProgress } from '../formats/progress';
import { gitFailure } from '../run';

/** The first that matches wins: ssh ends each of its failures with the same general lines. */
const knownFailures: [pattern: RegExp, code: Refusal['code'], cause: Message, hint: Message][] = [
  [
    /REMOTE HOST IDENTIFICATION HAS CHANGED/,
    'login_refused',
    msg`The server's host key is not the one that you accepted before.`,
    msg`Someone may be posing as it. Ask its owner whether the key changed, and only then remove the old one from known_hosts.`,
  ],
  [
    /Host key verification failed/,
    'login_refused',
    msg`The server's host key is not trusted.`,
    msg`Check its fingerprint with the server's owner, then accept it or add it to known_hosts.`,
  ],
  [
    /Permission denied \(|Too many authentication failures/,
    'login_refused',
    msg`The server refused your SSH login.`,
    msg`Check the passphrase, and that your public key is added to your account there.`,
  ],
  [
    /could not read (?:Username|Password)/,
    'login_refused',
    msg`The server wants a login, and there was nowhere to ask for it.`,
    msg`Do this from the window, or set up a Git credential helper.`,
  ],
  [
    /Authentication failed|returned error: 40[17]/,
    'login_refused',
    msg`The server refused your user name or password.`,
    msg`Try again. Many hosts want a personal access token in place of the password.`,
  ],
  [
    /returned error: 403|Permission to .* denied/,
    'login_refused',
    msg`Your account is not allowed to do this on the server.`,
    msg`Ask the repository's owner for access, or check what your token permits.`,
  ],
  [
    /SSL certificate problem|certificate verification failed|certificate subject name/,
    'git_failed',
    msg`The server's certificate could not be verified.`,
    msg`Check the address and this computer's clock. For a company's own authority, set http.sslCAInfo.`,
  ],
  [
    /Could(?: not|n't) (?:resolve (?:host|proxy)|connect to server)|(?:Failed|unable) to connect to|unable to look up|ssh: connect to host|Connection (?:refused|reset|timed out|closed by)|Operation (?:timed out|too slow)|Network is unreachable|Empty reply from server|returned error: 50[234]|early EOF/,
    'offline',
    msg`The server could not be reached.`,
    msg`Check your connection, VPN or proxy, and the remote's address, then try again.`,
  ],
  [
    /repository (?:'.*' )?(?:not found|does not exist)|does not appear to be a git repository/i,
    'not_found',
    msg`There is no repository at that address.`,
    msg`Check the address. A private repository also looks like this to an account without access.`,
  ],
];

/** Says why a command that talks to a remote failed, from what it printed. */
export function transportFailure(command: string, stderr: string): Refusal {
  const output = withoutProgress(stderr);
  const known = knownFailures.find(([pattern]) => pattern.test(output));
  if (!known) return gitFailure(command, output);
  const [, code, cause, hint] = known;
  return new Refusal(code, cause, hint, output);
}
