export interface Remote {
  name: string;
  /** Without its password. */
  url: string;
  /** Its fetch rules write to local branches or tags, as a mirror's do. */
  overwritesLocalRefs: boolean;
}

/** Something that Git or ssh needs from the person before it can go on. */
export type Question =
  | { kind: 'login'; address: string; username: string }
  | { kind: 'passphrase'; key: string }
  | { kind: 'hostKey'; host: string; fingerprint: string; text: string }
  /** In the program's own words. A `notice` needs no answer, and goes when the program is done with it. */
  | { kind: 'secret' | 'confirm' | 'notice'; text: string };

export interface Answer {
  username: string;
  secret: string;
  /** Keeps it in memory until the app quits. */
  remember: boolean;
}
