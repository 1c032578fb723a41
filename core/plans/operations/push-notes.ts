import { configList, configValue, isOff, isOn } from '../../git/formats/config-entry';
import { redactUrls } from '../../git/formats/redact';
import { readText } from '../../git/run';
import type { Checkpoint } from '../../journal/checkpoint';
import { type Message, msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import type { PushTarget } from '../push-target';
import { headLabel, type Stage } from '../rehearsal';

const mostTagsNamed = 10;

/** The addresses that a push goes to, if they are not just the one that is fetched from. */
export function otherAddresses({ config }: Checkpoint, remote: string): string[] {
  const urls = configList(config, `remote.${remote}.url`);
  const pushUrls = configList(config, `remote.${remote}.pushurl`);
  const used = pushUrls.length > 0 ? pushUrls : urls;
  return used.some((url) => url !== urls[0]) ? used.map(redactUrls) : [];
}

/** Of the two settings, the one that Git reads last decides. */
function submoduleNotes({ config }: Checkpoint): Message[] {
  const last = config.findLast(({ key }) => key === 'push.recursesubmodules' || key === 'submodule.recurse');
  if (last?.value === 'only') {
    throw new Refusal(
      'invalid_state',
      msg`push.recurseSubmodules is "only", so Git would push the submodules and not this branch.`,
      msg`Run "git push" in a terminal, or set it to "on-demand".`,
    );
  }
  const hasSubmodules = config.some(({ key }) => /^submodule\..+\.url$/s.test(key));
  return hasSubmodules && last && last.value !== 'check' && !isOff(last.value)
    ? [msg`Submodules are pushed first, if this branch needs commits that their remotes lack.`]
    : [];
}

/** Which tags the remote lacks is not known here. Those on commits that it lacks are certain to go. */
async function tagNotes({ repository, now, signal }: Stage, { remote, trackingRef }: PushTarget) {
  if (!isOn(configValue(now.config, 'push.followtags'))) return [];
  const seen = now.refs.get(trackingRef ?? '');
  const args = [
    'for-each-ref',
    '--sort=-creatordate',
    '--format=%(objecttype) %(refname:lstrip=2)',
    '--merged=HEAD',
  ];
  const listed = await readText(
    repository,
    [...args, ...(seen ? [`--no-merged=${seen}`] : []), 'refs/tags'],
    { signal },
  );
  const tags = listed.match(/(?<=^tag ).+/gm) ?? [];
  const names = [...tags.slice(0, mostTagsNamed), ...(tags.length > mostTagsNamed ? ['…'] : [])].join(', ');
  if (tags.length > 0)
    return [msg`push.followTags also pushes the annotated tags that ${remote} lacks, such as: ${names}.`];
  return [...now.refs.keys()].some((ref) => ref.startsWith('refs/tags/'))
    ? [msg`push.followTags also pushes the annotated tags that ${remote} lacks.`]
    : [];
}

/** What Git's configuration adds to a push, and what cannot be known before it runs. */
export async function describePushSettings(stage: Stage, target: PushTarget) {
  const { now } = stage;
  const addresses = otherAddresses(now, target.remote);
  const options = configList(now.config, 'push.pushoption');
  const hasOtherBranches = [...now.refs.keys()].some(
    (ref) => ref.startsWith('refs/heads/') && ref !== now.head.ref,
  );
  return {
    flags: options.map((option) => `--push-option=${option}`),
    warnings: [
      ...(addresses.length > 0 ? [msg`The push goes to ${addresses.join(', ')}.`] : []),
      ...(target.alsoPushesOthers && hasOtherBranches
        ? [
            msg`Only ${headLabel(now)} is pushed, though ${target.alsoPushesOthers} lets a plain "git push" send other branches too.`,
          ]
        : []),
      ...submoduleNotes(now),
      ...(await tagNotes(stage, target)),
    ],
    unforeseen: [msg`The remote may have changed since the last fetch, and may decline the push.`],
  };
}
