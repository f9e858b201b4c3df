import { ActionIcon, Menu, Modal, Text } from "@mantine/core";
import { IconDots } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { api, type Schemas, unwrap } from "../api/client";
import { queryClient } from "../api/queries";
import { Form } from "../shell/Form";
import { AccountLink, NEW_LINK_EFFECT } from "./AccountLink";

type Account = Schemas["Account"];

export interface Change {
  label: string;
  effect: string;
  suits(account: Account): boolean;
  send(whom: { params: { path: { account_id: string } } }): Promise<Schemas["AccountLink"] | undefined>;
}

const CHANGES: Change[] = [
  {
    label: "New sign-in link",
    effect: NEW_LINK_EFFECT,
    suits: (account) => !account.deactivated_at,
    send: (whom) => unwrap(api.POST("/api/ui/admin/accounts/{account_id}/link", whom)),
  },
  {
    label: "Sign out everywhere",
    effect: "Every browser must sign in again. Their password and API tokens go on working.",
    suits: (account) => !account.deactivated_at && Boolean(account.first_signed_in_at),
    send: (whom) => unwrap(api.DELETE("/api/ui/admin/accounts/{account_id}/logins", whom)),
  },
  {
    label: "Unbind from the provider",
    effect:
      "For an account that is bound to the wrong person at the identity provider, or whose owner has a new identity there. Its logins, password and API tokens end. It is bound again by a verified address or a new link. To keep somebody out, deactivate instead.",
    suits: (account) => account.is_bound,
    send: (whom) => unwrap(api.DELETE("/api/ui/admin/accounts/{account_id}/identity", whom)),
  },
  {
    label: "Make admin",
    effect:
      "An admin manages every project and every user. Any lead can open an account in another's name, so this signs the account out and clears its password. You get a link to pass on to them.",
    suits: (account) => !account.deactivated_at && !account.is_admin,
    send: (whom) => unwrap(api.PUT("/api/ui/admin/accounts/{account_id}/admin", whom)),
  },
  {
    label: "Remove as admin",
    effect: "They keep the roles that they have in projects.",
    suits: (account) => account.is_admin,
    send: (whom) => unwrap(api.DELETE("/api/ui/admin/accounts/{account_id}/admin", whom)),
  },
  {
    label: "Deactivate",
    effect:
      "They are shut out at once, their links and API tokens end, and their open cases go to others. The reads that have been received stay. You can reactivate them later.",
    suits: (account) => !account.deactivated_at,
    send: (whom) => unwrap(api.POST("/api/ui/admin/accounts/{account_id}/deactivate", whom)),
  },
  {
    label: "Reactivate",
    effect: "They get their roles back, and sign in with the password that they had, or with a new link.",
    suits: (account) => Boolean(account.deactivated_at),
    send: (whom) => unwrap(api.POST("/api/ui/admin/accounts/{account_id}/reactivate", whom)),
  },
];

export function UserMenu({ account, onChoose }: { account: Account; onChoose(change: Change): void }) {
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" aria-label={`Change ${account.email}`}>
          <IconDots size={18} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {CHANGES.filter(({ suits }) => suits(account)).map((change) => (
          <Menu.Item key={change.label} onClick={() => onChoose(change)}>
            {change.label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

export function ChangeUser({
  account,
  change,
  onDone,
}: {
  account: Account;
  change: Change;
  onDone(): void;
}) {
  const mutation = useMutation({
    mutationFn: () => change.send({ params: { path: { account_id: account.id } } }),
    onSuccess(link) {
      void queryClient.invalidateQueries(); // it may be the admin's own account
      if (!link) onDone();
    },
  });
  return (
    <Modal opened onClose={onDone} title={change.label} size="lg" closeOnClickOutside={!mutation.data}>
      <Text fw={600} mb="xs">
        <bdi>{account.name}</bdi> ({account.email})
      </Text>
      {mutation.data ? (
        <AccountLink url={mutation.data.url} onDone={onDone} />
      ) : (
        <Form mutation={mutation} action={change.label}>
          <Text size="sm">{change.effect}</Text>
        </Form>
      )}
    </Modal>
  );
}
