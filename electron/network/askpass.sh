#!/bin/sh
# Git and ssh run this to ask the GitManager window a question. The answer travels only through the socket
# and standard output. Git for Windows brings the shell that it needs.
ELECTRON_RUN_AS_NODE=1 NODE_OPTIONS= MSYS2_ARG_CONV_EXCL='*' exec "$GITMANAGER_ASKPASS_NODE" -e '
const { env, argv: [, asker, ...args] } = process;
const { text } = require("node:stream/consumers");
async function ask() {
  const input = args[0] === "--credential" ? await text(process.stdin) : "";
  const request = { token: env.GITMANAGER_ASKPASS_TOKEN, asker, style: env.SSH_ASKPASS_PROMPT ?? "", args, input };
  const socket = require("node:net").connect(env.GITMANAGER_ASKPASS_ADDRESS);
  socket.write(JSON.stringify(request) + "\n");
  const answer = JSON.parse(await text(socket));
  if (answer === null) process.exit(1);
  process.stdout.write(answer + "\n");
}
ask().catch(() => process.exit(1));
' -- "$PPID" "$@"
