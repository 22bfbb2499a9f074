"""Each container definition is checked offline by the tool that would run it, with a hostile property name."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

import pytest
from azure.cosmos import DatabaseProxy

NAME = 'it\'s "${a}" %{b} $(touch c) `d` \\u000a é'
PATH = '/"' + NAME.replace("\\", "\\\\").replace('"', '\\"') + '"'
TOOLS = Path(os.environ["PKADVISE_TOOLS"])


@pytest.fixture(params=[([PATH], "manual"), ([PATH, "/id"], "autoscale"), ([PATH, "/id"], "serverless")])
def case(request: pytest.FixtureRequest, run: Any, report: Any, tmp_path: Path) -> Any:
    paths, capacity = request.param
    data = tmp_path / "data"
    data.write_text("".join(json.dumps({"id": str(n), NAME: f"v{n % 500}"}) + "\n" for n in range(5000)))
    flags = (data, "--key", ",".join(paths), "--capacity", capacity, "--size", "20GB", "--ttl", "30d")
    ru = report(*flags)["load_plan"]["create_ru"]

    class Case:
        key = {"paths": paths, "kind": "MultiHash" if len(paths) > 1 else "Hash", "version": 2}
        throughput = ru
        options = {"manual": {"throughput": ru}, "autoscale": {"autoscaleSettings": {"maxThroughput": ru}}}.get(
            capacity, {}
        )

        def write(self, language: str, name: str) -> Path:
            assert run(*flags, "--emit", language, "--output", tmp_path / name).returncode == 0
            return tmp_path / name

        def check(self, properties: dict[str, Any]) -> None:
            assert (properties["resource"]["partitionKey"], properties.get("options", {})) == (self.key, self.options)
            assert properties["resource"]["defaultTtl"] == 30 * 86400

    return Case()


def call(*command: object, cwd: Path | None = None, stdin: str = "", **variables: str) -> str:
    environment = os.environ | variables
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=environment, input=stdin, capture_output=True, text=True
    )
    # Bicep reports an unknown property only as a warning.
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    return done.stdout


def test_bicep_compiles_to_the_arm_template(case: Any) -> None:
    conda = TOOLS / "conda"
    dotnet = {"CONDA_PREFIX": str(conda), "DOTNET_ROOT": str(conda / "lib/dotnet"), "DOTNET_ROLL_FORWARD": "Major"}
    compiled = call(
        conda / "bin/bicep", "build", "--no-restore", "--stdout", case.write("bicep", "main.bicep"), **dotnet
    )
    resources = [json.loads(text)["resources"][0] for text in (compiled, case.write("arm", "main.json").read_text())]
    for resource in resources:
        case.check(resource["properties"])
    assert len({(resource["type"], resource["apiVersion"], resource["name"]) for resource in resources}) == 1


def test_terraform_validates_against_the_provider(case: Any, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("TF_CLI_CONFIG_FILE", os.devnull)
    file, tofu = case.write("terraform", "main.tf"), TOOLS / "conda/bin/tofu"
    provider = (
        'terraform {\n required_providers {\n azurerm = { source = "registry.terraform.io/hashicorp/azurerm" }\n}\n}'
    )
    file.with_name("provider.tf").write_text(provider)
    call(tofu, "fmt", "-check", file)
    call(tofu, "init", f"-plugin-dir={TOOLS / 'conda/plugins'}", cwd=file.parent)
    call(tofu, "validate", cwd=file.parent)
    literal = next(line for line in file.read_text().splitlines() if "partition_key_paths" in line).split("=", 1)[1]
    (file.parent / "empty").mkdir()
    encoded = call(tofu, "console", cwd=file.parent / "empty", stdin=f"base64encode(jsonencode({literal}))")
    assert json.loads(call("base64", "-d", stdin=json.loads(encoded))) == case.key["paths"]


def test_the_shell_hands_az_the_exact_key(case: Any) -> None:
    script = case.write("az", "create.sh")
    arguments = call(
        "bash", "-c", f'az() {{ printf "%s\\0" "$@"; }}; . {script}', cwd=script.parent, CONTAINER="c"
    ).split("\0")
    after = dict(zip(arguments, arguments[1:], strict=False))
    if case.key["kind"] == "Hash":
        assert [after["--partition-key-path"], after["--throughput"]] == [PATH, str(case.throughput)]
    else:
        case.check(json.loads(after["--body"])["properties"])


def test_the_python_sdk_would_send_the_key(case: Any) -> None:
    module: dict[str, Any] = {}
    exec(case.write("python", "create.py").read_text(), module)
    connection = MagicMock()
    module["create_container"](DatabaseProxy(connection, "database"), "name")
    sent = connection.CreateContainer.call_args.kwargs
    assert dict(sent["collection"]["partitionKey"]) == case.key
    manual, autoscale = (sent["options"].get(name) for name in ("offerThroughput", "autoUpgradePolicy"))
    assert manual == case.options.get("throughput")
    assert json.loads(autoscale or "null") == case.options.get("autoscaleSettings")


def test_the_javascript_sdk_would_send_the_key(case: Any) -> None:
    file = case.write("javascript", "create.mjs")
    file.with_name("node_modules").symlink_to(TOOLS / "node/node_modules")
    file.with_name("check.mjs").write_text("""
        import { CosmosClient } from "@azure/cosmos";
        import { createContainer } from "./create.mjs";
        // The plugin answers in place of the network.
        const plugin = async ({ body, headers }) => (console.log(JSON.stringify({ body, headers })), process.exit());
        const connectionPolicy = { enableEndpointDiscovery: false };
        const settings = { endpoint: "https://127.0.0.1", key: "a2V5", connectionPolicy };
        const client = new CosmosClient({ ...settings, plugins: [{ on: "request", plugin }] });
        await createContainer(client.database("d"), "c");
    """)
    sent = json.loads(call("node", file.with_name("check.mjs")))
    assert json.loads(sent["body"])["partitionKey"] == case.key
    assert case.throughput is None or str(case.throughput) in json.dumps(sent["headers"])


def test_java_parses_and_reads_the_same_paths(case: Any) -> None:
    file = case.write("java", "ContainerSetup.java")
    call(
        "javac",
        "-encoding",
        "UTF-8",
        "-proc:none",
        "-XDshould-stop.ifNoError=PARSE",
        "-XDshould-stop.ifError=PARSE",
        file,
    )
    paths = file.read_text().split("Arrays.asList(")[1].split("));\n")[0]
    file.with_name("Echo.java").write_text(
        f'class Echo {{ public static void main(String[] a) {{ System.out.print(String.join("|", {paths})); }} }}'
    )
    assert call("java", file.with_name("Echo.java"), LC_ALL="C.UTF-8") == "|".join(case.key["paths"])
