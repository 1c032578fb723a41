import { configList, configValue, isOff, isOn } from '../../git/formats/config-entry';
import { redactAddress } from '../../git/formats/url';
import { readText } from '../../git/run';
import type { RepositoryContext, RepositoryState } from '../../journal/repository-state';
import { type Message, msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { firstFew } from '../../schemas/text';
import type { PushTarget } from '../push-target';
import { headLabel } from '../rehearsal';

const mostTagsNamed = 10;

/** Lists the addresses that a push goes to, unless that is only the one that is fetched from. */
export function otherAddresses({ config }: RepositoryState, remote: string): string[] {
  const urls = configList(config, `remote.${remote}.url`);
  const pushUrls = configList(config, `remote.${remote}.pushurl`);
  const used = pushUrls.length > 0 ? pushUrls : urls;
  return used.some((url) => url !== urls[0]) ? used.map(redactAddress) : [];
}

/** Says whether submodules are pushed too. Two settings decide that, and the one that Git reads last wins. */
function submoduleNotes({ config }: RepositoryState): Message[] {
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

/** Says which tags `push.followTags` sends. Only those on commits that the remote lacks are known for certain. */
async function tagNotes(
  { repository, state, signal }: RepositoryContext,
  { remote, trackingRef }: PushTarget,
) {
  if (!isOn(configValue(state.config, 'push.followtags'))) return [];
  const seen = state.refs.get(trackingRef ?? '');
  const args = [
    'for-each-ref',
    '--sort=-creatordate',
    '--format=%(objecttype) %(refname:lstrip=2)',
    `--merged=${state.head.commit ?? 'HEAD'}`,
  ];
  const listed = await readText(
    repository,
    [...args, ...(seen ? [`--no-merged=${seen}`] : []), 'refs/tags'],
    { signal },
  );
  const tags = listed.match(/(?<=^tag ).+/gm) ?? [];
  const names = firstFew(tags, mostTagsNamed).join(', ');
  if (tags.length > 0)
    return [msg`push.followTags also pushes the annotated tags that ${remote} lacks, such as: ${names}.`];
  return [...state.refs.keys()].some((ref) => ref.startsWith('refs/tags/'))
    ? [msg`push.followTags also pushes the annotated tags that ${remote} lacks.`]
    : [];
}

/** Describes what Git's configuration adds to a push, and what cannot be known before it runs. */
export async function describePushSettings(context: RepositoryContext, target: PushTarget) {
  const { state } = context;
  const addresses = otherAddresses(state, target.remote);
  const options = configList(state.config, 'push.pushoption');
  const hasOtherBranches = [...state.refs.keys()].some(
    (ref) => ref.startsWith('refs/heads/') && ref !== state.head.ref,
  );
  return {
    flags: options.map((option) => `--push-option=${option}`),
    warnings: [
      ...(addresses.length > 0 ? [msg`The push goes to ${addresses.join(', ')}.`] : []),
      ...(target.alsoPushesOthers && hasOtherBranches
        ? [
            msg`Only ${headLabel(state)} is pushed, though ${target.alsoPushesOthers} lets a plain "git push" send other branches too.`,
          ]
        : []),
      ...submoduleNotes(state),
      ...(await tagNotes(context, target)),
    ],
    unforeseen: [msg`The remote may have changed since the last fetch, and may decline the push.`],
  };
}
