/** What a lead can do about one member, each as the inside of a dialog. */

import { Button, Checkbox, Group, NativeSelect, Stack, Text } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import type { ComponentType } from "react";
import { useSession } from "../../account/session";
import { AccountLink, NEW_LINK_EFFECT } from "../../admin/AccountLink";
import { api, type Schemas, unwrap } from "../../api/client";
import { Form } from "../../shell/Form";
import { dateTime } from "../../shell/format";
import { Loaded, Problem } from "../../shell/States";
import { OneLink } from "./Links";
import { NoticeText } from "./WithdrawalNotices";
import { ROLES, refresh, type Stage } from "./words";

const MEMBER = "/api/ui/projects/{project_id}/members/{user_id}";

interface Props {
  member: Schemas["MemberRow"];
  target: { params: { path: { project_id: string; user_id: string } } };
  onDone(): void;
}

export interface Action {
  label: string;
  stages: Stage[];
  Dialog: ComponentType<Props>;
}

const PRESENT: Stage[] = ["invited", "signed_in", "accepted", "practised", "deactivated"];

export const ACTIONS: Action[] = [
  { label: "New link", stages: ["invited"], Dialog: NewLink },
  { label: "Help them sign in", stages: ["signed_in", "accepted", "practised"], Dialog: HelpToSignIn },
  { label: "Change role", stages: PRESENT, Dialog: ChangeRole },
  { label: "Remove", stages: PRESENT, Dialog: Remove },
  { label: "Add again", stages: ["removed"], Dialog: AddAgain },
  { label: "Withdraw at their request", stages: [...PRESENT, "removed"], Dialog: WithdrawMember },
  { label: "Show the withdrawal", stages: ["withdrawn"], Dialog: ShowWithdrawal },
];

function useChange(change: () => Promise<unknown>, onDone: () => void) {
  return useMutation({ mutationFn: change, onSuccess: () => refresh().then(onDone) });
}

function NewLink({ target, onDone }: Props) {
  const renew = useMutation({
    mutationFn: () => unwrap(api.POST(`${MEMBER}/link`, target)),
    onSuccess: refresh,
  });
  if (renew.data) return <OneLink invitation={renew.data} onDone={onDone} />;
  return (
    <Form mutation={renew} action="Make a new link">
      <Text size="sm">The link that you were shown for them before stops working.</Text>
    </Form>
  );
}

/** A link opens the whole account, which may be in other projects too. So only an admin can make one. */
function HelpToSignIn({ member, onDone }: Props) {
  const { me } = useSession();
  const params = { path: { account_id: member.user_id } };
  const renew = useMutation({
    mutationFn: () => unwrap(api.POST("/api/ui/admin/accounts/{account_id}/link", { params })),
  });
  if (renew.data) return <AccountLink url={renew.data.url} onDone={onDone} />;
  if (!me.is_admin) {
    return (
      <Text size="sm">
        Where this site sends mail, “Forgot your password?” on the sign-in page mails them a link. Otherwise
        ask an admin to make one for {member.email}: it opens their whole account, so a lead cannot.
      </Text>
    );
  }
  return (
    <Form mutation={renew} action="Make a new link">
      <Text size="sm">{NEW_LINK_EFFECT}</Text>
    </Form>
  );
}

function ChangeRole({ member, target, onDone }: Props) {
  const [role, setRole] = useInputState(member.role);
  const change = useChange(() => unwrap(api.PUT(`${MEMBER}/role`, { ...target, body: { role } })), onDone);
  return (
    <Form mutation={change} action="Change role">
      <NativeSelect label="Role" data={ROLES} value={role} onChange={setRole} data-autofocus />
    </Form>
  );
}

function Remove({ target, onDone }: Props) {
  const remove = useChange(() => unwrap(api.PUT(`${MEMBER}/removal`, target)), onDone);
  return (
    <Form mutation={remove} action="Remove">
      <Text size="sm">
        They can open nothing in this project, and the cases that they hold go to others. Their reads stay and
        count. You can add them again.
      </Text>
    </Form>
  );
}

function AddAgain({ member, target, onDone }: Props) {
  const add = useChange(() => unwrap(api.DELETE(`${MEMBER}/removal`, target)), onDone);
  return (
    <Form mutation={add} action="Add again">
      <Text size="sm">
        They are a {member.role} again. Cases that you had assigned to them by name are not.
      </Text>
    </Form>
  );
}

function WithdrawMember({ member, target, onDone }: Props) {
  const [asked, setAsked] = useInputState(false);
  const withdraw = useChange(() => unwrap(api.POST(`${MEMBER}/withdrawal`, target)), onDone);
  return (
    <Stack>
      <Text size="sm">
        This <b>erases all their reads and their profile</b>, and every stored release that holds them. Their
        cases go to others, and they cannot join this project again. It cannot be undone. To set bad reads
        aside, exclude the reader under Readers.
      </Text>
      <Checkbox
        label={`${member.email} has asked in writing to withdraw`}
        checked={asked}
        onChange={setAsked}
      />
      <Problem error={withdraw.error} />
      <Group justify="end">
        <Button variant="default" data-autofocus onClick={onDone}>
          Cancel
        </Button>
        <Button color="red" disabled={!asked} loading={withdraw.isPending} onClick={() => withdraw.mutate()}>
          Withdraw and erase
        </Button>
      </Group>
    </Stack>
  );
}

function ShowWithdrawal({ target }: Props) {
  const query = useQuery({
    queryKey: ["withdrawal", target],
    queryFn: () => unwrap(api.GET(`${MEMBER}/withdrawal`, target)),
  });
  return (
    <Loaded query={query}>
      {(notice) => (
        <Stack gap="xs">
          <NoticeText notice={notice} />
          {notice.acknowledged_at && (
            <Text size="sm" c="dimmed">
              A lead acknowledged this on {dateTime(notice.acknowledged_at)}.
            </Text>
          )}
        </Stack>
      )}
    </Loaded>
  );
}
