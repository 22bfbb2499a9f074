//! The container definition, in each language that people create containers with.
//! It always says version 2, because an omitted version can mean 1, which hashes only 100 characters.

use serde_json::json;

use super::LoadPlan;
use super::cells::is_unprintable;
use crate::cosmos::account::Capacity;

const RESOURCE_TYPE: &str = "Microsoft.DocumentDB/databaseAccounts/sqlDatabases/containers";
const API_VERSION: &str = "2024-05-15";

/// A way to create a container.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Language {
    Arm,
    Bicep,
    Terraform,
    Az,
    Dotnet,
    Java,
    Python,
    Javascript,
}

struct Container<'a> {
    plan: &'a LoadPlan,
    language: Language,
    is_hierarchical: bool,
    kind: &'static str,
}

impl Language {
    /// Code that creates the container that a load plan starts with.
    pub fn definition(self, plan: &LoadPlan) -> String {
        let is_hierarchical = plan.key_paths.len() > 1;
        let container = Container {
            plan,
            language: self,
            is_hierarchical,
            kind: if is_hierarchical { "MultiHash" } else { "Hash" },
        };
        match self {
            Self::Arm => container.arm(),
            Self::Bicep => container.comments("//") + &container.bicep(),
            Self::Terraform => container.comments("#") + &container.terraform(),
            Self::Az => container.comments("#") + &container.az(),
            Self::Dotnet => container.comments("//") + &container.dotnet(),
            Self::Java => container.comments("//") + &container.java(),
            Self::Python => container.comments("#") + &container.python(),
            Self::Javascript => container.comments("//") + &container.javascript(),
        }
    }

    fn literal(self, text: &str) -> String {
        let quote = if self == Self::Bicep { '\'' } else { '"' };
        let escape = |c: char| match c {
            '\n' => "\\n".into(),
            '\r' => "\\r".into(),
            _ if c == '\\' || c == quote => format!("\\{c}"),
            _ if is_unprintable(c) && self == Self::Bicep => format!("\\u{{{:X}}}", u32::from(c)),
            _ if is_unprintable(c) => format!("\\u{:04x}", u32::from(c)),
            _ => c.to_string(),
        };
        let escaped: String = text.chars().map(escape).collect();
        match self {
            Self::Bicep => format!("'{}'", escaped.replace("${", "\\${")),
            Self::Terraform => format!("\"{}\"", escaped.replace("${", "\\u0024{").replace("%{", "\\u0025{")),
            _ => format!("\"{escaped}\""),
        }
    }
}

fn shell_word(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

impl Container<'_> {
    fn paths(&self) -> String {
        self.plan.key_paths.iter().map(|path| self.language.literal(path)).collect::<Vec<_>>().join(", ")
    }

    /// The text for manual or autoscale throughput with `RU` filled in, or nothing in a serverless account.
    fn throughput(&self, manual: &str, autoscale: &str) -> String {
        let text = if self.plan.capacity == Capacity::Autoscale { autoscale } else { manual };
        self.plan.create_ru.map(|ru| text.replace("RU", &ru.to_string())).unwrap_or_default()
    }

    fn ttl(&self, text: &str) -> String {
        self.plan.ttl_seconds.map(|seconds| text.replace("SECONDS", &seconds.to_string())).unwrap_or_default()
    }

    fn remarks(&self) -> impl Iterator<Item = String> {
        let synthetic = self
            .plan
            .expression
            .iter()
            .map(|expression| format!("Write this on every document: {expression}"));
        self.plan.steps.iter().cloned().chain(synthetic)
    }

    fn comments(&self, mark: &str) -> String {
        // Java reads \u escapes even in comments, so no backslash is left in one.
        self.remarks()
            .map(|remark| format!("{mark} {}\n", super::printable(&remark).replace('\\', "?")))
            .collect::<String>()
            + "\n"
    }

    fn properties(&self, name: &str) -> serde_json::Value {
        let mut resource = json!({"id": name, "partitionKey": {"paths": self.plan.key_paths, "kind": self.kind, "version": 2}});
        if let Some(seconds) = self.plan.ttl_seconds {
            resource["defaultTtl"] = seconds.into();
        }
        let options = match (self.plan.create_ru, self.plan.capacity) {
            (None, _) => json!({}),
            (Some(ru), Capacity::Autoscale) => json!({"autoscaleSettings": {"maxThroughput": ru}}),
            (Some(ru), _) => json!({"throughput": ru}),
        };
        json!({"resource": resource, "options": options})
    }

    fn arm(&self) -> String {
        super::json(&json!({
            "$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#",
            "contentVersion": "1.0.0.0",
            "metadata": {"comments": self.remarks().collect::<Vec<_>>().join(" ")},
            "parameters": {"accountName": {"type": "string"}, "databaseName": {"type": "string"}, "containerName": {"type": "string"}},
            "resources": [{
                "type": RESOURCE_TYPE,
                "apiVersion": API_VERSION,
                "name": "[format('{0}/{1}/{2}', parameters('accountName'), parameters('databaseName'), parameters('containerName'))]",
                "properties": self.properties("[parameters('containerName')]"),
            }],
        }))
    }

    fn bicep(&self) -> String {
        let (paths, kind, ttl) = (self.paths(), self.kind, self.ttl("\n      defaultTtl: SECONDS"));
        let options = self.throughput(
            "\n    options: {\n      throughput: RU\n    }",
            "\n    options: {\n      autoscaleSettings: {\n        maxThroughput: RU\n      }\n    }",
        );
        format!(
            "param accountName string
param databaseName string
param containerName string

resource container '{RESOURCE_TYPE}@{API_VERSION}' = {{
  name: '${{accountName}}/${{databaseName}}/${{containerName}}'
  properties: {{
    resource: {{
      id: containerName
      partitionKey: {{
        paths: [{paths}]
        kind: '{kind}'
        version: 2
      }}{ttl}
    }}{options}
  }}
}}
"
        )
    }

    fn terraform(&self) -> String {
        let (paths, kind, ttl) = (self.paths(), self.kind, self.ttl("\n  default_ttl           = SECONDS"));
        let throughput = self.throughput(
            "\n  throughput            = RU",
            "\n\n  autoscale_settings {\n    max_throughput = RU\n  }",
        );
        format!(
            r#"variable "resource_group_name" {{ type = string }}
variable "account_name" {{ type = string }}
variable "database_name" {{ type = string }}
variable "container_name" {{ type = string }}

resource "azurerm_cosmosdb_sql_container" "container" {{
  name                  = var.container_name
  resource_group_name   = var.resource_group_name
  account_name          = var.account_name
  database_name         = var.database_name
  partition_key_paths   = [{paths}]
  partition_key_kind    = "{kind}"
  partition_key_version = 2{ttl}{throughput}
}}
"#
        )
    }

    fn az(&self) -> String {
        let preamble = "# Set RESOURCE_GROUP, ACCOUNT, DATABASE and CONTAINER first.\n\
                        # MSYS_NO_PATHCONV stops Git Bash from taking /path for a file name.\n";
        if let [path] = &self.plan.key_paths[..]
            && !path.contains(is_unprintable)
        {
            let (path, ttl) = (shell_word(path), self.ttl(" \\\n  --ttl SECONDS"));
            let throughput = self.throughput(" \\\n  --throughput RU", " \\\n  --max-throughput RU");
            return format!(
                r#"{preamble}MSYS_NO_PATHCONV=1 az cosmosdb sql container create \
  --resource-group "$RESOURCE_GROUP" --account-name "$ACCOUNT" \
  --database-name "$DATABASE" --name "$CONTAINER" \
  --partition-key-path {path} --partition-key-version 2{ttl}{throughput}
"#
            );
        }
        let body = super::json(&json!({"properties": self.properties("NAME")}));
        let (before, after) = body.trim_end().split_once("NAME").expect("the id comes first");
        let (before, after) = (shell_word(before), shell_word(after));
        format!(
            r#"# The CLI's create command makes only one-level keys, so this calls the management API.
{preamble}MSYS_NO_PATHCONV=1 az rest --method put \
  --url "/subscriptions/{{subscriptionId}}/resourceGroups/$RESOURCE_GROUP/providers/Microsoft.DocumentDB/databaseAccounts/$ACCOUNT/sqlDatabases/$DATABASE/containers/$CONTAINER?api-version={API_VERSION}" \
  --body {before}"$CONTAINER"{after}
"#
        )
    }

    fn dotnet(&self) -> String {
        let paths = if self.is_hierarchical {
            format!("new List<string> {{ {} }}", self.paths())
        } else {
            self.paths()
        };
        let ttl = self.ttl("\n            DefaultTimeToLive = SECONDS,");
        let throughput = self.throughput(
            ", ThroughputProperties.CreateManualThroughput(RU)",
            ", ThroughputProperties.CreateAutoscaleThroughput(RU)",
        );
        let kind = self.kind;
        format!(
            "using System.Collections.Generic;
using System.Threading.Tasks;
using Microsoft.Azure.Cosmos;

public static class ContainerSetup
{{
    public static async Task<Container> CreateAsync(Database database, string name)
    {{
        // This constructor selects the {kind} kind.
        var properties = new ContainerProperties(name, {paths})
        {{
            PartitionKeyDefinitionVersion = PartitionKeyDefinitionVersion.V2,{ttl}
        }};
        return await database.CreateContainerAsync(properties{throughput});
    }}
}}
"
        )
    }

    fn java(&self) -> String {
        let (paths, kind) = (self.paths(), if self.is_hierarchical { "MULTI_HASH" } else { "HASH" });
        let ttl = self.ttl("\n        properties.setDefaultTimeToLiveInSeconds(SECONDS);");
        let throughput = self.throughput(
            ", ThroughputProperties.createManualThroughput(RU)",
            ", ThroughputProperties.createAutoscaledThroughput(RU)",
        );
        format!(
            "import com.azure.cosmos.CosmosContainer;
import com.azure.cosmos.CosmosDatabase;
import com.azure.cosmos.models.*;
import java.util.Arrays;

final class ContainerSetup {{
    static CosmosContainer create(CosmosDatabase database, String name) {{
        PartitionKeyDefinition key = new PartitionKeyDefinition();
        key.setPaths(Arrays.asList({paths}));
        key.setKind(PartitionKind.{kind});
        key.setVersion(PartitionKeyDefinitionVersion.V2);
        CosmosContainerProperties properties = new CosmosContainerProperties(name, key);{ttl}
        database.createContainer(properties{throughput});
        return database.getContainer(name);
    }}
}}
"
        )
    }

    fn python(&self) -> String {
        let (paths, kind) =
            (if self.is_hierarchical { format!("[{}]", self.paths()) } else { self.paths() }, self.kind);
        let (ttl, import) =
            (self.ttl("\n        default_ttl=SECONDS,"), self.throughput("", ", ThroughputProperties"));
        let throughput = self.throughput(
            "\n        offer_throughput=RU,",
            "\n        offer_throughput=ThroughputProperties(auto_scale_max_throughput=RU),",
        );
        format!(
            r#"from azure.cosmos import ContainerProxy, DatabaseProxy, PartitionKey{import}


def create_container(database: DatabaseProxy, name: str) -> ContainerProxy:
    return database.create_container(
        id=name,
        partition_key=PartitionKey(path={paths}, kind="{kind}", version=2),{ttl}{throughput}
    )
"#
        )
    }

    fn javascript(&self) -> String {
        let (paths, kind, ttl) = (self.paths(), self.kind, self.ttl("\n    defaultTtl: SECONDS,"));
        let throughput = self.throughput("\n    throughput: RU,", "\n    maxThroughput: RU,");
        format!(
            r#"import {{ PartitionKeyDefinitionVersion, PartitionKeyKind }} from "@azure/cosmos";

export async function createContainer(database, name) {{
  const {{ container }} = await database.containers.create({{
    id: name,
    partitionKey: {{
      paths: [{paths}],
      kind: PartitionKeyKind.{kind},
      version: PartitionKeyDefinitionVersion.V2,
    }},{ttl}{throughput}
  }});
  return container;
}}
"#
        )
    }
}
