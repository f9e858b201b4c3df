import { Badge, Table, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { api, unwrap } from "../api/client";
import { Form } from "../shell/Form";
import { dateTime } from "../shell/format";
import { Loaded } from "../shell/States";

export function Browsers() {
  const { t } = useTranslation();
  const query = useQuery({ queryKey: ["browsers"], queryFn: () => unwrap(api.GET("/api/ui/me/browsers")) });
  const signOut = useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/ui/me/browsers")),
    onSuccess: () => query.refetch(),
  });
  return (
    <Loaded query={query}>
      {(browsers) =>
        browsers.length > 1 ? (
          <Form mutation={signOut} action={t("account.signOutOthers")}>
            <Table>
              <Table.Tbody>
                {browsers.map(({ browser, created_at, is_this_one }) => (
                  <Table.Tr key={created_at}>
                    <Table.Td>{browser || t("account.unknownBrowser")}</Table.Td>
                    <Table.Td>{dateTime(created_at)}</Table.Td>
                    <Table.Td>{is_this_one && <Badge variant="light">{t("account.here")}</Badge>}</Table.Td>
                  </Table.Tr>
                ))}
              </Table.Tbody>
            </Table>
          </Form>
        ) : (
          <Text size="sm">{t("account.onlyHere")}</Text>
        )
      }
    </Loaded>
  );
}
