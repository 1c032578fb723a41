#!/bin/sh
# Takes GitManager out of the MCP clients of the person who removes the package. An upgrade keeps the entries.
[ "$1" = remove ] || exit 0
user=${SUDO_USER:-$(id -nu "${PKEXEC_UID:-0}")}
runuser --login "$user" --command '/opt/GitManager/gitmanager mcp uninstall --all' >/dev/null || true
