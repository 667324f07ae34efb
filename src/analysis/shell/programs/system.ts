import type { ProgramTable } from "../findings.ts";
import { changes, loses, outputs, prints, reads, runsScript, sends, when, writes } from "../findings.ts";
import { hasWord, isOneOf } from "../flags.ts";
import { SECRET } from "../holes.ts";
import { always, destroys, ifFlag, program, tool } from "./shapes.ts";

const CHANGES_MACHINE = changes("it changes this machine's state");
export const ERASES_DISK = "it erases a disk or volume";
export const STOPS_MACHINE = "it stops or restarts the machine";

export const system: ProgramTable = {
  "mkfs mke2fs mkswap wipefs blkdiscard lvremove vgremove pvremove": destroys(ERASES_DISK),
  "fdisk sfdisk gdisk sgdisk parted": ({ args }) =>
    when(args.length > 2 || !hasWord(args, "-l --list print"), loses("it repartitions a disk")),
  diskutil: ({ args: [verb = ""] }) => {
    if (isOneOf(verb, "list info")) return [];
    return [/erase|zero|partition|reformat/i.test(verb) ? loses(ERASES_DISK) : CHANGES_MACHINE];
  },
  "zfs zpool btrfs cryptsetup": tool({
    reads: "list, status, get",
    loses: { [ERASES_DISK]: "destroy, rollback, subvolume delete, luksFormat, erase" },
  }),
  "shutdown reboot halt poweroff": destroys(STOPS_MACHINE),
  "userdel deluser": destroys("it deletes a user account"),
  systemctl: tool({
    reads: "status, show, cat, is-active, is-enabled, is-failed, list-units, list-unit-files, list-timers",
    loses: { [STOPS_MACHINE]: "reboot, poweroff, halt" },
    otherwise: CHANGES_MACHINE,
  }),
  service: tool({ reads: "* status", otherwise: CHANGES_MACHINE }),
  journalctl: ({ args }) => {
    if (hasWord(args, /^--vacuum/)) return [loses("it deletes logs")];
    return when(hasWord(args, /^--(rotate|flush|sync|setup-keys|cursor-file|update-catalog)/), CHANGES_MACHINE);
  },
  crontab: program("-u", (args) =>
    args.has("-r") ? [loses("it deletes every scheduled job")] : when(!args.has("-l"), CHANGES_MACHINE),
  ),
  "iptables ip6tables": ifFlag("-F --flush", loses("it drops every firewall rule"), CHANGES_MACHINE, "-t"),
  kill: ({ args }) => {
    if (args.length > 1 && args.at(-1) === "-1") return [loses("it ends every process of the user")];
    return when(!isOneOf(args[0], "-0 -l"), changes("it signals a process"));
  },
  ip: ({ args }) =>
    when(!/^(-\w{1,2} )*(a|addr|address|r|route|link|neigh)( (show|list)\b.*)?$/.test(args.join(" ")), CHANGES_MACHINE),
  "ifconfig mount": ({ args }) => when(args.length > 1, CHANGES_MACHINE),
  sysctl: ({ args }) => when(hasWord(args, /=|^-[wpf]|^--(load|system|write)/), CHANGES_MACHINE),
  [`pkill killall umount useradd usermod groupadd passwd launchctl defaults ufw nginx open xdg-open code pbcopy xclip
    sync disown bg fg screen ssh-add ssh-agent ssh-copy-id ldd hg svn jj`]: always(CHANGES_MACHINE),
  tmux: ({ args }) => when(args.length !== 1 || !/^(ls|list-\w+|-V)$/.test(args[0] ?? ""), CHANGES_MACHINE),
  "at batch": ({ stdin = "" }) => [CHANGES_MACHINE, runsScript(stdin, { detached: true })],
  "ssh-keygen": program("-f -t -b -C -N", (args) => [
    CHANGES_MACHINE,
    ...(args.has("-t") ? writes(args.values("-f")) : []),
  ]),
  openssl: program({ valued: "-in -out -keyout", unbundled: true }, (args, { stdin = "" }) => [
    changes("it may write keys or certificates"),
    ...reads(args.values("-in")),
    ...outputs(args.values("-out -keyout")),
    ...when(args.operands[0] === "s_client", sends(stdin)),
  ]),
  "gpg age": program("-o -r --output --recipient", (args) => [
    CHANGES_MACHINE,
    ...when(args.has("--delete-secret-keys --delete-secret-key"), loses("it deletes a private key")),
    ...when(args.has("--export-secret-keys --export-secret-key"), prints(SECRET)),
    ...outputs(args.values("-o --output")),
  ]),
};
