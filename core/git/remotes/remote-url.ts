import { unescape as percentDecode } from 'node:querystring';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';

/** An option, a transport that runs a command or reads a descriptor, or a control character. */
const notAnAddress = /^$|^-|^(?:ext|fd):(?::|\/\/)|\p{Cc}/iu;
/** A pasted password may hold a bare slash, so whatever follows the colon and is not a port counts as one. */
const withPassword = /^(https?:\/\/)([^/:[]*):([^/]+|(?!\d*\/).+?)@([^/@]+)(.*)$/i;

export interface RemoteUrl {
  /** Fit for a command line and for the repository's configuration. */
  url: string;
  /** What was typed into the address, for the credential helper to give. */
  login: { address: string; username: string; secret: string } | null;
}

/** Checks an address that a person typed, and takes its password out. */
export function parseRemoteUrl(typed: string): RemoteUrl {
  const url = typed.trim();
  if (notAnAddress.test(url)) {
    throw new Refusal(
      'invalid_argument',
      msg`That is not the address of a repository.`,
      msg`Give an https:// or ssh:// URL, user@host:path, or a folder.`,
    );
  }
  const [, scheme, username = '', secret = '', host, path] = withPassword.exec(url) ?? [];
  if (!scheme) return { url, login: null };
  return {
    url: `${scheme}${username && `${username}@`}${host}${path}`,
    login: { address: `${scheme}${host}`, username: percentDecode(username), secret: percentDecode(secret) },
  };
}
