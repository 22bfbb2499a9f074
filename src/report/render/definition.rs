//! The container definition, in each language that people create containers with. The code itself is in
//! `templates/definition/`, apart from the ARM template, which is JSON.
//!
//! Every definition says version 2, because an omitted version can mean 1, which hashes only 100 characters.

use askama::Template;
use serde_json::json;

use super::safe_text::{is_unprintable, pretty_json, printable};
use crate::cosmos::account::Capacity;
use crate::report::LoadPlan;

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

/// What a template is given. All of the user's text in it is already safe in the template's language.
struct Container {
    comments: Vec<String>,
    /// String literals, with commas between them.
    paths: String,
    is_hierarchical: bool,
    kind: &'static str,
    ttl_seconds: Option<u64>,
    /// A serverless account has neither of these.
    manual_ru: Option<u64>,
    autoscale_ru: Option<u64>,
}

macro_rules! template {
    ($name:ident, $file:literal $(, $field:ident)*) => {
        #[derive(Template)]
        #[template(path = $file, escape = "none")]
        struct $name {
            container: Container,
            $($field: String,)*
        }
    };
}

template!(Bicep, "definition/container.bicep.jinja");
template!(Terraform, "definition/container.tf.jinja");
template!(AzCreate, "definition/az-create.sh.jinja");
template!(AzRest, "definition/az-rest.sh.jinja", before_name, after_name);
template!(Dotnet, "definition/ContainerSetup.cs.jinja");
template!(Java, "definition/ContainerSetup.java.jinja");
template!(Python, "definition/container.py.jinja");
template!(Javascript, "definition/container.js.jinja");

impl Language {
    /// Every language.
    pub const ALL: &[Self] = &[
        Self::Arm,
        Self::Bicep,
        Self::Terraform,
        Self::Az,
        Self::Dotnet,
        Self::Java,
        Self::Python,
        Self::Javascript,
    ];

    /// Code that creates the container that a load plan starts with.
    pub fn definition(self, plan: &LoadPlan) -> String {
        let container = Container::new(plan, self);
        let code = match self {
            Self::Arm => return arm(plan, &container),
            Self::Bicep => Bicep { container }.to_string(),
            Self::Terraform => Terraform { container }.to_string(),
            Self::Az => az(plan, container),
            Self::Dotnet => Dotnet { container }.to_string(),
            Self::Java => Java { container }.to_string(),
            Self::Python => Python { container }.to_string(),
            Self::Javascript => Javascript { container }.to_string(),
        };
        // A template loses its last line break.
        code + "\n"
    }

    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Arm => "ARM template",
            Self::Bicep => "Bicep",
            Self::Terraform => "Terraform",
            Self::Az => "Azure CLI",
            Self::Dotnet => ".NET",
            Self::Java => "Java",
            Self::Python => "Python",
            Self::Javascript => "JavaScript",
        }
    }

    /// Bicep and Terraform would also expand `${` inside a string, and Terraform `%{`.
    fn literal(self, text: &str) -> String {
        let four_digits = |code| format!("\\u{code:04x}");
        match self {
            Self::Az => shell_word(text),
            Self::Bicep => quoted(text, '\'', |code| format!("\\u{{{code:X}}}")).replace("${", "\\${"),
            Self::Terraform => {
                quoted(text, '"', four_digits).replace("${", "\\u0024{").replace("%{", "\\u0025{")
            }
            Self::Arm | Self::Dotnet | Self::Java | Self::Python | Self::Javascript => {
                quoted(text, '"', four_digits)
            }
        }
    }
}

fn quoted(text: &str, quote: char, escape_code_point: fn(u32) -> String) -> String {
    let escaped = text.chars().map(|c| match c {
        '\n' => "\\n".into(),
        '\r' => "\\r".into(),
        c if c == '\\' || c == quote => format!("\\{c}"),
        c if is_unprintable(c) => escape_code_point(c.into()),
        c => c.to_string(),
    });
    format!("{quote}{}{quote}", escaped.collect::<String>())
}

fn shell_word(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

fn remarks(plan: &LoadPlan) -> Vec<String> {
    let synthetic =
        plan.expression.iter().map(|expression| format!("Write this on every document: {expression}"));
    plan.deadline.iter().chain(&plan.steps).cloned().chain(synthetic).collect()
}

impl Container {
    fn new(plan: &LoadPlan, language: Language) -> Self {
        let is_hierarchical = plan.key_paths.len() > 1;
        let literals: Vec<String> = plan.key_paths.iter().map(|path| language.literal(path)).collect();
        Self {
            // Java reads \u escapes even in comments, so no backslash is left in one.
            comments: remarks(plan).iter().map(|remark| printable(remark).replace('\\', "?")).collect(),
            paths: literals.join(", "),
            is_hierarchical,
            kind: if is_hierarchical { "MultiHash" } else { "Hash" },
            ttl_seconds: plan.ttl_seconds,
            manual_ru: plan.create_ru.filter(|_| plan.capacity == Capacity::Manual),
            autoscale_ru: plan.create_ru.filter(|_| plan.capacity == Capacity::Autoscale),
        }
    }

    /// The container as the management API takes it.
    fn properties(&self, name: &str, key_paths: &[String]) -> serde_json::Value {
        let mut resource =
            json!({"id": name, "partitionKey": {"paths": key_paths, "kind": self.kind, "version": 2}});
        if let Some(seconds) = self.ttl_seconds {
            resource["defaultTtl"] = seconds.into();
        }
        let options = match (self.manual_ru, self.autoscale_ru) {
            (Some(ru), _) => json!({"throughput": ru}),
            (None, Some(ru)) => json!({"autoscaleSettings": {"maxThroughput": ru}}),
            (None, None) => json!({}),
        };
        json!({"resource": resource, "options": options})
    }
}

fn arm(plan: &LoadPlan, container: &Container) -> String {
    pretty_json(&json!({
        "$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#",
        "contentVersion": "1.0.0.0",
        "metadata": {"comments": remarks(plan).join(" ")},
        "parameters": {
            "accountName": {"type": "string"},
            "databaseName": {"type": "string"},
            "containerName": {"type": "string"},
        },
        "resources": [{
            "type": RESOURCE_TYPE,
            "apiVersion": API_VERSION,
            "name": "[format('{0}/{1}/{2}', parameters('accountName'), parameters('databaseName'), \
                     parameters('containerName'))]",
            "properties": container.properties("[parameters('containerName')]", &plan.key_paths),
        }],
    }))
}

/// A shell has no escape for an unprintable character inside quotes, so such a path goes in JSON too.
fn az(plan: &LoadPlan, container: Container) -> String {
    if !container.is_hierarchical && !container.paths.contains(is_unprintable) {
        return AzCreate { container }.to_string();
    }
    let body = pretty_json(&json!({"properties": container.properties("NAME", &plan.key_paths)}));
    let (before, after) = body.trim_end().split_once("NAME").expect("the name comes before any path");
    AzRest { container, before_name: shell_word(before), after_name: shell_word(after) }.to_string()
}
