import { Alert, Button, CopyButton, Group, Stack, Table, Text, TextInput } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import type { Schemas } from "../../api/client";
import { usePaging } from "../../shell/usePaging";
import { OUTCOMES } from "./words";

type Invitation = Schemas["Welcome"];

const LIFETIME = "A link works once, within 7 days, and signs in whoever opens it.";
const IN_USE =
  "Their account is in use, so they must be signed in to accept this link. If they cannot sign in, ask an admin.";

export function OneLink({ invitation, onDone }: { invitation: Invitation; onDone(): void }) {
  const { path, mailed, needs_account } = invitation;
  return (
    <Stack>
      <Text size="sm">
        {path
          ? `${mailed ? "They are being mailed. If nothing arrives, send them this link." : "Send them this link yourself; no mail goes out."} ${needs_account ? `It works once, within 7 days. ${IN_USE}` : LIFETIME}`
          : withoutLink(invitation)}
      </Text>
      {path && <LinkField label="Sign-in link" path={path} />}
      {path && <OnlyHere />}
      <Group justify="end">
        <Button variant="default" onClick={onDone}>
          Done
        </Button>
      </Group>
    </Stack>
  );
}

export function Links({ people, sheet, onDone }: Schemas["Invitations"] & { onDone(): void }) {
  const { query, pager } = usePaging(8);
  const invited = people.filter(({ outcome }) => outcome === "invited");
  const mailed = invited.filter((each) => each.mailed).length;
  return (
    <Stack>
      <Text size="sm" role="status">
        <b>Invited: {invited.length}.</b>{" "}
        {mailed
          ? "They are being mailed, and these links work too."
          : "No mail goes out, so send these links yourself."}{" "}
        {LIFETIME} They are shown only now.
      </Text>
      <OnlyHere />
      <div>
        <Table layout="fixed" style={{ overflowWrap: "anywhere" }}>
          <Table.Tbody>
            {people.slice(query.offset, query.offset + query.limit).map((each) => (
              <Table.Tr key={each.user_id}>
                <Table.Td w="22%">
                  <bdi>{each.name}</bdi>
                </Table.Td>
                <Table.Td w="28%">{each.email}</Table.Td>
                <Table.Td c="dimmed">
                  {each.path ? <LinkField name={each.name} path={each.path} /> : withoutLink(each)}
                  {each.needs_account && <Text size="xs">{IN_USE}</Text>}
                </Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
        {pager(people.length)}
      </div>
      <Group justify="end">
        <Button variant="default" onClick={onDone}>
          Done
        </Button>
        <Button leftSection={<IconDownload size={16} />} onClick={() => save(sheet)}>
          Download the links as a sheet
        </Button>
      </Group>
    </Stack>
  );
}

function OnlyHere() {
  if (!["127.0.0.1", "localhost", "[::1]"].includes(location.hostname)) return null;
  return (
    <Alert color="yellow" role="note" p="xs">
      A link to {location.hostname} opens on this computer only. For readers elsewhere, put the site behind
      HTTPS and invite them from that address.
    </Alert>
  );
}

function LinkField({ path, label, name }: { path: string; label?: string; name?: string }) {
  const link = location.origin + path;
  const size = label ? "sm" : "xs";
  return (
    <Group gap="xs" align="end" wrap="nowrap">
      <TextInput
        label={label}
        aria-label={name && `Sign-in link for ${name}`}
        size={size}
        flex={1}
        value={link}
        readOnly
        onFocus={(event) => event.target.select()}
      />
      <CopyButton value={link}>
        {({ copied, copy }) => (
          <Button size={size} variant={label ? "filled" : "default"} onClick={copy}>
            {copied ? "Copied" : "Copy link"}
          </Button>
        )}
      </CopyButton>
    </Group>
  );
}

function withoutLink({ outcome, mailed }: Invitation): string {
  if (mailed) return "Being mailed. They have an account, and find this project there.";
  return (
    OUTCOMES[outcome] ?? "Has an account, and finds this project there. If they cannot sign in, ask an admin."
  );
}

function save(sheet: string): void {
  const href = URL.createObjectURL(new Blob([sheet], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: "sign-in-links.csv" }).click();
  URL.revokeObjectURL(href);
}
