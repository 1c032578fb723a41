#!/bin/sh
# The command line of the Linux and macOS packages. It runs on the app's own Node.
here=$(dirname "$(readlink -f "$0")")
if [ -x "$here/gitmanager-app" ]; then
  app=$here/gitmanager-app resources=$here/resources
else
  app=$here/../../MacOS/GitManager resources=$here/..
fi

# An AppImage's own launcher adds this where the system gives Chromium no user namespaces.
if [ "${1-}" = --no-sandbox ]; then
  export ELECTRON_DISABLE_SANDBOX=1
  shift
fi

# From the desktop, the window needs no command line waiting behind it.
if [ $# = 0 ] && [ ! -t 2 ] && [ -n "${DISPLAY-}${WAYLAND_DISPLAY-}" ] && [ "$(id -u)" != 0 ]; then
  unset ELECTRON_RUN_AS_NODE
  exec "$app"
fi
ELECTRON_RUN_AS_NODE=1 exec "$app" --disable-warning=ExperimentalWarning "$resources/app/out/main/cli.js" "$@"
