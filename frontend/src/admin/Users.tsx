import { Badge, Group, NativeSelect, Pagination, Table, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useState } from "react";
import type { Schemas } from "../api/client";
import { count } from "../shell/format";
import { Loaded, Notice } from "../shell/States";
import { Listing } from "./Listing";
import { type Change, ChangeUser, UserMenu } from "./UserChanges";
import { type AccountQuery, useAccounts } from "./useAccounts";

const PAGE_SIZE = 25;
const KINDS = [
  { value: "all", label: "Everybody" },
  { value: "admins", label: "Admins" },
  { value: "never_signed_in", label: "Never signed in" },
  { value: "deactivated", label: "Deactivated" },
];

export function Users() {
  const [typed, setTyped] = useState("");
  const [search] = useDebouncedValue(typed, 250);
  const [kind, setKind] = useState<AccountQuery["kind"]>("all");
  const [page, setPage] = useState(1);
  const [asked, setAsked] = useState<{ account: Schemas["Account"]; change: Change } | null>(null);
  const query = useAccounts({ search, kind, offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE });
  if (page > 1 && query.data && !query.isPlaceholderData && !query.data.items.length) setPage(1);
  return (
    <>
      <Group mb="sm">
        <TextInput
          type="search"
          aria-label="Search users"
          placeholder="Name or email address"
          w={320}
          maxLength={100}
          value={typed}
          onChange={(event) => {
            setTyped(event.currentTarget.value);
            setPage(1);
          }}
        />
        <NativeSelect
          aria-label="Show"
          data={KINDS}
          value={kind}
          onChange={(event) => {
            setKind(event.currentTarget.value as AccountQuery["kind"]);
            setPage(1);
          }}
        />
        <Text size="sm" c="dimmed" ms="auto">
          {query.data && `${count(query.data.total, "user")}. `}New people are invited from a project's
          Members page.
        </Text>
      </Group>
      <Loaded query={query}>
        {({ items, total }) =>
          total ? (
            <>
              <Listing heads={["Name", "Email", "Projects", "Standing", ""]}>
                {items.map((account) => (
                  <Table.Tr key={account.id}>
                    <Table.Td>
                      <bdi>{account.name}</bdi>
                    </Table.Td>
                    <Table.Td>{account.email}</Table.Td>
                    <Table.Td>
                      {account.roles.map(({ project_id, project_name, role }) => (
                        <div key={project_id}>
                          <bdi>{project_name}</bdi>{" "}
                          <Text span inherit c="dimmed">
                            {role}
                          </Text>
                        </div>
                      ))}
                    </Table.Td>
                    <Table.Td>
                      <Standing account={account} />
                    </Table.Td>
                    <Table.Td ta="end">
                      <UserMenu account={account} onChoose={(change) => setAsked({ account, change })} />
                    </Table.Td>
                  </Table.Tr>
                ))}
              </Listing>
              <Pagination
                size="sm"
                mt="sm"
                hideWithOnePage
                value={page}
                onChange={setPage}
                total={Math.ceil(total / PAGE_SIZE)}
              />
            </>
          ) : (
            <Notice title="Nobody matches" />
          )
        }
      </Loaded>
      {asked && <ChangeUser {...asked} onDone={() => setAsked(null)} />}
    </>
  );
}

function Standing({ account }: { account: Schemas["Account"] }) {
  return (
    <Group gap={6}>
      {account.is_admin && <Badge variant="light">Admin</Badge>}
      {account.is_bound && <Badge variant="default">Provider</Badge>}
      {account.deactivated_at ? (
        <Badge variant="light" color="red">
          Deactivated
        </Badge>
      ) : (
        <Text size="sm" c="dimmed">
          {account.first_signed_in_at ? "Active" : "Never signed in"}
        </Text>
      )}
    </Group>
  );
}
