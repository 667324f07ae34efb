# Answers one hook: `sh hook HOST EVENT`, or the same with `.`. It asks the resident service, else runs Node, and holds
# no policy. It exits 0 once it has answered. Otherwise it ends with a failure, and whoever sourced it goes on.
# `gravitas init` writes this file, and puts the values of this installation and `write_request` first.
#
# No `exec` here opens a file, because one that fails ends the shell, and guarding it with `command` crashes the bash 3.2
# that is `sh` on macOS. A file is opened for a `{ }` group, which only fails, and `exec` keeps a copy of the descriptor.
# shellcheck shell=sh disable=SC2034,SC2094,SC2154

host=$1 event=$2
unset payload sender
# Node would load whatever this names, and a project may have set it. The handler only reads it, by another name.
[ -z "${NODE_OPTIONS-}" ] || export GRAVITAS_HOST_NODE_OPTIONS="$NODE_OPTIONS"
unset NODE_OPTIONS

# Enters the folder of this build's service. From here on, a service that replaces it cannot be mistaken for it.
find_service() {
  cd -P "$service" && read -r pid _ <owner && kill -0 "$pid"
}

# A slot is a pair of FIFOs, and belongs to whoever creates the file with its number.
claim_slot() {
  set -C
  slot=0
  until true >"$slot"; do
    slot=$((slot + 1))
    [ "$slot" -lt "$slots" ] || return
  done
}

# Opening a FIFO blocks until its other end is open, so 3 stands in for that end. With 3 closed again, a write to a
# dead service fails. The last tests are there because a redirection would create a plain file where a FIFO has gone.
open_slot() {
  { exec 4>&6; } 3<>"$slot.in" 6>"$slot.in" &&
    { exec 5<&6; } 3<>"$slot.out" 6<"$slot.out" &&
    [ -p "$slot.in" ] && [ -p "$slot.out" ]
}

# A request that may not fit in the FIFO would block on a suspended service, so a child writes it. The child stays,
# since its end would interrupt `listen`.
send() {
  if [ $((${#payload} + ${#PATH})) -lt 2000 ]; then
    write_request >&4
  else
    { write_request >&4 && exec sleep 60; } >/dev/null 5<&- &
    sender=$!
  fi
}

end_child() {
  kill -s KILL "$1"
  wait "$1"
}

# Reads one line, or fails after $patience seconds: `sleep` holds the FIFO open for writing, so its end is the end of
# the file. Should the service be suspended while it has the FIFO open too, the trap wakes dash, TMOUT wakes bash
# and ksh, and an option wakes zsh.
listen() {
  { sleep "$patience" 4>&- 5<&- & } >"$slot.out" || return
  timer=$!
  trap : CHLD
  TMOUT=$((patience + 1))
  IFS= read -r ${ZSH_VERSION+"-t$TMOUT"} line <&5
  heard=$?
  trap - CHLD
  end_child "$timer"
  return "$heard"
}

# Empty lines say that the service is still working. With "!" it leaves the hook to Node.
await_answer() {
  while listen; do
    case $line in
      "") ;;
      "$$:"* | "$$!") return 0 ;;
      *) break ;;
    esac
  done
  # Retires the service, so that the next hook does not wait for it too, and marks it for Node to end.
  mv -f owner silent
  return 1
}

ask_service() {
  find_service || return
  # The payload stays in memory, since Node needs it should the service fail.
  payload=$(head -c "$most_bytes") || { unset payload; return 1; }
  trap '' PIPE
  claim_slot && open_slot && send && await_answer
  answered=$?
  [ -z "${sender-}" ] || end_child "$sender"
  exec 5<&-
  # Only this frees the slot, so no other hook gets it while this one may still read.
  [ "$answered" != 0 ] || printf 'done\000' >&4
  exec 4>&-
  [ "$answered" = 0 ] && [ "$line" != "$$!" ] && printf %b "${line#*:}"
}

run_node() {
  cd / || return
  [ -x "$node" ] || node=node
  "$node" "$cli" hook "$host" "$event" "$@"
}

# The output is held back until Node has succeeded, so that a crash cannot leave half an answer. The full stop keeps
# its last line end.
ask_node() {
  if [ -n "${payload+read}" ]; then
    line=$(printf %s "$payload" 2>/dev/null | run_node "$@" && echo .) || return
  else
    line=$(run_node "$@" && echo .) || return
  fi
  printf %s "${line%.}"
}

# yash drops the bytes that its locale lacks. Where `printf` is a program, as in mksh, its arguments are limited in
# size, and `ps` shows them.
can_carry_text() {
  [ -z "${YASH_VERSION-}" ] && PATH=/dev/null printf '' 2>/dev/null
}

if ! can_carry_text; then
  run_node && exit 0
elif [ "${GRAVITAS_SERVICE-}" = off ]; then
  ask_node && exit 0
else
  { ask_service 2>/dev/null || ask_node --start-service; } && exit 0
fi
