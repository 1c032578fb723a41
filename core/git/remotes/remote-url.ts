import { unescape as percentDecode } from 'node:querystring';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { hasPassword, parseAddress } from '../formats/url';

/** An option, a transport that runs a command or reads a descriptor, or a control character. */
const notAnAddress = /^$|^-|^(?:ext|fd):(?::|\/\/)|\p{Cc}/iu;

/** An address that a person typed, split into what may be stored and what may not. */
export interface RemoteUrl {
  /** Without a password, so it may go on a command line and into the repository's configuration. */
  url: string;
  /** The login that was in the address, for the credential helper to give. */
  login: { address: string; username: string; secret: string } | null;
}

/** Checks an address that a person typed, and takes its password out. */
export function parseRemoteUrl(typed: string): RemoteUrl {
  const address = typed.trim();
  const url = parseAddress(address);
  // An address that cannot be parsed would be stored with its password.
  if (notAnAddress.test(address) || (hasPassword(address) && !url?.password)) {
    throw new Refusal(
      'invalid_argument',
      msg`That is not the address of a repository.`,
      msg`Give an https:// or ssh:// URL, user@host:path, or a folder.`,
    );
  }
  if (!url?.password) return { url: address, login: null };
  const [username, secret] = [percentDecode(url.username), percentDecode(url.password)];
  url.password = '';
  return { url: url.href, login: { address: `${url.protocol}//${url.host}`, username, secret } };
}
