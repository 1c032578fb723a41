import { stem } from './terms';

/**
 * General programming vocabulary, by subject. In each entry, any word finds the words after `>`, which are those that
 * code uses. A hyphen joins the words of a phrase. Nothing here belongs to one project.
 */
const entries = [
  // Making, changing and removing things.
  `make produce construct set-up > create new build init; begin kick-off boot start-up > start launch init main run;
  finish quit halt shut-down terminate wind-down > stop exit close shutdown end; kill give-up interrupt call-off > cancel abort timeout;
  erase discard throw-away get-rid wipe forget > delete remove drop clear purge strip; expel kick-out > evict expire prune;
  alter edit tweak > change modify update mutate patch; tidy clean-up > clean normalize sanitize cleanup; free-up > release free dispose close;
  turn translate become > convert transform cast coerce map; duplicate > copy clone; swap > replace substitute switch;
  combine glue unite put-together > merge join concat compose; divide break-up cut chop > split parse chunk partition;
  shorten cut-off > truncate trim abbreviate; attach put > add append insert; take-back go-back roll-back > undo revert rollback restore;
  turn-on switch-on > enable toggle; turn-off switch-off > disable toggle; sign-up enrol > register signup; start-over > reset restart;
  fill-in fill plug-in > populate render inject substitute interpolate; wrap-up surround > wrap decorate; shrink grow > resize scale`,
  // Finding, checking and choosing.
  `look-up look-for locate seek > find search lookup query resolve; pick choose prefer > select resolve negotiate match;
  guess work-out figure-out recognize tell-apart > detect infer sniff determine; notice spot keep-track > watch detect monitor observe track;
  make-sure ensure confirm correct legal > validate verify check assert; wrong bad broken > invalid error malformed;
  same identical alike > equal compare match; differ difference > diff compare delta; arrange rank > sort order priority;
  leave-out omit hide > exclude skip ignore filter; narrow restrict > filter limit; go-through walk-through step-through > walk traverse iterate visit scan;
  understand interpret make-sense > parse decode; wildcard > glob pattern; regular-expression > regex regexp pattern;
  suggest tab-key > complete completion autocomplete suggestion; typo misspell mistype similar > suggestion fuzzy levenshtein distance;
  repeated twice > duplicate dedupe unique; compulsory must obligatory > required mandatory; otherwise last-resort > fallback default;
  outdated obsolete old-fashioned > deprecated legacy stale; work-out add-up > calculate compute sum; how-many > count length total`,
  // Failures, diagnostics and tests.
  `crash blow-up go-wrong die > panic exception error fatal recover; fail failure problem mistake fault trouble > error exception err;
  throw > raise exception; survive > recover catch rescue; try-again again reattempt > retry backoff attempt;
  refuse turn-away forbid ban prevent > deny reject block restrict; permit let > allow permission; caution > warn warning;
  print record write-down > log logger output; stack-trace call-stack > backtrace traceback stacktrace; diagnose troubleshoot > debug trace;
  statistic measure > metrics stats counter telemetry; slow fast speed quick > performance benchmark profile timing;
  pretend simulate imitate dummy stand-in > mock fake stub; expectation > assert expect matcher; severity seriousness importance > level priority;
  alive healthy > health ping heartbeat keepalive; summary > report reporter; exercised > coverage`,
  // Data and its storage.
  `remember keep preserve retain > store save persist cache session; reuse recycle > cache pool memoize; fetch obtain retrieve bring > get load read;
  folder > directory dir; disk > file fs filesystem storage; temporary scratch > temp tmp; shortcut-file > symlink link;
  dictionary hash-map lookup-table > map dict table; sequence > list array slice vector; row entry > record item; piece portion segment > part chunk;
  property attribute member > field prop attr; shape structure > schema type struct; kind sort-of > type category; identifier > id uuid key;
  empty missing absent nothing blank > null nil none optional; database > db sql query; upgrade > migrate migration; all-or-nothing > transaction atomic;
  relation relationship > association join; serialise > serialize marshal encode dump stringify; deserialise > deserialize unmarshal decode parse;
  zip zipped squeeze smaller pack > compress gzip deflate; unzip unpack expand > decompress inflate decode extract; checksum fingerprint > hash digest;
  big large huge small > size length limit max; maximum cap ceiling at-most exceed > limit max quota; minimum at-least > min;
  kilobyte megabyte gigabyte > size byte; raw > binary byte buffer; gradually bit-by-bit incrementally > stream chunk; at-once in-bulk > batch bulk;
  memory ram > alloc heap mem; on-demand postpone put-off > lazy defer; back-up > backup snapshot; spreadsheet > csv; circular loop > cycle recursion;
  paging > paginate page offset cursor; roll-over > rotate rotation; fresh out-of-date > stale expire cache`,
  // Text, numbers and time.
  `text > string str; letter > char character; capital upper-case lower-case > case uppercase lowercase; character-set accent > charset encoding unicode utf;
  special-character safe harmless > escape sanitize quote; readable tidy-looking pretty lay-out > format pretty indent; placeholder > template interpolate;
  language translation > locale i18n lang; space blank > whitespace; line-break > newline eol; suffix ending > extension ext; beginning > prefix;
  numeric digit > number int float; fraction > decimal float; chance unpredictable > random rand; day week month year calendar > date time duration;
  second minute hour how-long > time duration elapsed; too-long time-limit hang stuck > timeout deadline; wait pause later > delay sleep timer timeout;
  periodic regularly recurring > interval schedule cron timer; expiry lifetime run-out > expire ttl expiration; time-zone > timezone tz utc; clock > time now`,
  // Running programs.
  `carry-out perform trigger > run execute invoke call dispatch; program executable external > process command exec spawn; launch > spawn exec;
  simultaneous same-time core cpu > parallel concurrent thread; background > worker async thread daemon; job chore > task work;
  exclusive one-at > lock mutex semaphore; waiting-line backlog > queue; too-many too-often flood slow-down > throttle rate limit debounce;
  notify announce inform broadcast > event emit signal notification publish; listen react subscribe > listener subscriber handler observer;
  callback > hook handler listener; extension add-on extend > plugin extension; chain one-after > pipeline middleware compose next;
  terminal console shell command-line > cli command tty stdout; switch > flag option arg; argument > arg param; parameter > param arg;
  setting preference configure customize > config option settings; environment > env environ; exit-status return-code > exit code status;
  entry-point > main; operating-system > os platform; windows > win win32; library third-party > dependency package module lib;
  compile > build bundle; ship production publish > deploy release; manual instruction > help usage doc; utility > util helper;
  context > ctx; message > msg; source > src; destination > dest dst; application > app; implementation > impl; function > func fn; package > pkg`,
  // Networks and the web.
  `reply answer > response res resp; incoming visit > request req; address link > url uri path ip; endpoint > route handler view; site website > app server host;
  domain > host origin dns; domain-name host-name > dns hostname resolve; verb > method; payload content > body; attachment > upload multipart file;
  submit submission > form post; forward relay pass-on intermediary > proxy forward; moved elsewhere > redirect location; load-balancer > proxy forwarded upstream;
  transmit deliver > send write; accept arrive > receive recv read; wire network > socket connection transport; hang-up > disconnect close;
  real-time live two-way > websocket stream sse; content-type file-type media-type > mime mimetype; asset stylesheet > static css;
  query-string > query params; browser > client agent; visitor person people someone caller > user client; e-mail > mail email smtp; web-page > html template page;
  cross-origin > cors; partial resume > range; unchanged > etag modified conditional; chat > slack message`,
  // Security.
  `log-in sign-in identity > login auth authenticate; auth > authorization; log-out sign-out > logout signout; password user-name > credential auth password username;
  right privilege allowed entitled > permission authorize role access acl; tamper forge genuine > sign signature verify hmac csrf;
  scramble > encrypt cipher crypto; secure https certificate > tls ssl cert; protect defend attack > secure security guard protection;
  sensitive confidential private > secret redact mask; belong > owner; administrator superuser > admin root`,
  // Interfaces, commerce and version control.
  `show display draw paint appear > render view display; colour paint > color style theme ansi; dark appearance > theme; pop-up > dialog modal popup;
  picture photo > image img; hotkey keystroke > shortcut keybinding key; press tap > click key; paste > clipboard; widget > component control;
  screen > view page window; drop-down > select menu; spinner percent > progress; banner alert > notification toast flash; sound > audio; graph plot > chart;
  position arrangement > layout; screen-reader > accessibility aria a11y; buy purchase > order checkout; pay charge money > payment billing price;
  cost > price amount; basket > cart; voucher > coupon discount; bill receipt > invoice; customer > user account; revision > commit version; clash > conflict`,
].flatMap((subject) => subject.split(/;\s+/));

const keyOf = (words: readonly string[]) => words.map(stem).join(' ');

const related = new Map<string, Set<string>>();
for (const entry of entries) {
  const [plain = [], technical = []] = entry.split(' > ').map((side) => side.split(' '));
  for (const phrase of [...plain, ...technical]) {
    const key = keyOf(phrase.split('-'));
    related.set(key, new Set([...(related.get(key) ?? []), ...technical]));
  }
}

/** Returns the words that code may use for a lower-case word or phrase. */
export function relatedTo(...words: string[]): string[] {
  return [...(related.get(keyOf(words)) ?? [])];
}
