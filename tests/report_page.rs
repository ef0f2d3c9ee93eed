//! `report.html` in headless Chromium, driven by its DevTools protocol over a pipe.
//!
//! Run with `cargo test --test report_page -- --ignored`. `CHROMIUM` names the browser, if it is
//! not `chromium` on the PATH.

#![cfg(unix)]

mod support;

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use support::{linkwalk, read, repo};

const FLAGS: [&str; 9] = [
    "--headless",
    "--remote-debugging-pipe",
    "--window-size=1400,900",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    calls: u64,
    tab: Value,
    events: Vec<Value>,
    _profile: tempfile::TempDir,
}

impl Browser {
    fn open(page: &Path) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        // The browser reads its commands from descriptor 3 and answers on 4.
        let mut process = Command::new("sh")
            .args(["-c", r#"exec "${CHROMIUM:-chromium}" "$@" 3<&0 4>&1 >/dev/null 2>&1"#, "sh"])
            .args(FLAGS)
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self {
            process,
            replies,
            calls: 0,
            tab: Value::Null,
            events: Vec::new(),
            _profile: profile,
        };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": target["targetId"], "flatten": true });
        browser.tab = browser.call("Target.attachToTarget", attach)["sessionId"].take();
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        browser.call("Page.navigate", json!({ "url": format!("file://{}", page.display()) }));
        while browser.events("Page.loadEventFired").is_empty() {
            browser.receive();
        }
        browser
    }

    fn receive(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.replies.read_until(0, &mut bytes).unwrap();
        assert!(bytes.pop().is_some(), "no browser answers; install chromium, or set CHROMIUM");
        let message: Value = serde_json::from_slice(&bytes).unwrap();
        assert_ne!(message["method"], "Page.javascriptDialogOpening", "a name ran as a script");
        self.events.push(message.clone());
        message
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut message = json!({ "id": self.calls, "method": method, "params": params });
        if !self.tab.is_null() {
            message["sessionId"] = self.tab.clone();
        }
        write!(self.process.stdin.as_ref().unwrap(), "{message}\0").ok();
        loop {
            let mut reply = self.receive();
            if reply["id"] == self.calls {
                assert!(reply["error"].is_null(), "{method}: {reply}");
                return reply["result"].take();
            }
        }
    }

    fn events(&self, method: &str) -> Vec<&Value> {
        self.events.iter().filter(|event| event["method"] == method).collect()
    }

    /// Evaluates a script once the page has dealt with what came before. `$` and `$$` select.
    fn eval(&mut self, script: &str) -> Value {
        let expression = format!(
            "new Promise(done => requestAnimationFrame(() => setTimeout(done, 20))).then(() => {{
                const [$, $$] = [s => document.querySelector(s), s => [...document.querySelectorAll(s)]];
                return {script};
            }})"
        );
        let params = json!({ "expression": expression, "awaitPromise": true, "returnByValue": true, "userGesture": true });
        let mut result = self.call("Runtime.evaluate", params);
        assert!(result["exceptionDetails"].is_null(), "{script}: {result}");
        result["result"]["value"].take()
    }

    fn text(&mut self, selector: &str) -> String {
        self.eval(&format!("$({selector:?}).textContent")).as_str().unwrap().to_owned()
    }

    /// Presses a key on an element, as one who has no mouse would.
    fn press(&mut self, selector: &str, key: &str, code: u32) {
        self.eval(&format!("$({selector:?}).focus()"));
        let text = if key == "Enter" { "\r" } else { "" };
        for kind in ["keyDown", "keyUp"] {
            let event =
                json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text });
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    fn filter(&mut self, name: &str, value: &str) {
        let select = format!("Object.assign($('#filter-{name}'), {{ value: {value:?} }})");
        self.eval(&format!("{select}.dispatchEvent(new Event('change'))"));
    }

    fn assert_quiet(&mut self) {
        self.eval("0");
        for method in ["Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"] {
            assert_eq!(self.events(method), [] as [&Value; 0]);
        }
        for request in self.events("Network.requestWillBeSent") {
            let url = request["params"]["request"]["url"].as_str().unwrap();
            assert!(url.starts_with("data:") || url.ends_with("/report.html"), "{url}");
        }
    }
}

/// The browser ends when its pipe is closed.
impl Drop for Browser {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        self.process.wait().ok();
    }
}

#[test]
#[ignore = "needs Chromium"]
fn one_can_filter_open_a_site_and_move_through_time_by_keyboard() {
    let folder = tempfile::tempdir().unwrap();
    linkwalk(&folder, ["walk", "--rules", "stock,all", "--out", "run"]).exits(0);
    let mut page = Browser::open(&folder.path().join("run/report.html"));
    assert_eq!(page.eval("$$('tbody tr:first-child td').length"), 10);
    page.filter("rules", "stock");
    assert_eq!(page.eval("$$('tbody tr:first-child td').length"), 6);

    page.press("a[href*='map=lintel_60']", "Enter", 13);
    assert_eq!(page.text("h2"), "1. not-ducking");
    page.press("ol a[aria-current]", "ArrowDown", 40);
    assert_eq!(page.text("h2"), "2. too-low");
    assert_eq!(page.eval("location.hash"), "#rules=stock&map=lintel_60&site=2");
    page.filter("class", "assault");
    assert_eq!(page.eval("$$('ol a b').map(title => title.textContent)"), json!(["not-ducking"]));
    page.filter("verdict", "flaky");
    assert_eq!(page.eval("$$('.view').length"), 0);
    page.filter("verdict", "failed");
    page.filter("kind", "walk");

    assert_eq!(
        page.eval("['.blocker', '.trail'].map(kind => $$('.view ' + kind).length)"),
        json!([2, 6])
    );
    let hull = "['x', 'width', 'height'].map(name => Math.round($('.side .hull:not(.other)').getAttribute(name)))";
    assert_eq!(page.eval(hull), json!([-16, 32, 64]), "the hull is against the lintel");
    page.press("#time", "Home", 36);
    assert_eq!(page.eval(hull), json!([-44, 32, 64]));
    assert_eq!(page.text(".clock"), "0.00 s, upright");

    let plan = "$('canvas').toDataURL()";
    let mut before = page.eval(plan);
    for (key, code) in [("+", 187), ("ArrowLeft", 37)] {
        page.press("canvas", key, code);
        assert!(std::mem::replace(&mut before, page.eval(plan)) != before, "{key} changed nothing");
    }
    page.eval("navigator.clipboard.writeText = async text => { window.copied = text; }");
    page.press(".command .copy", "Enter", 13);
    assert_eq!(page.eval("copied"), page.text(".command code"));
    page.assert_quiet();
}

#[test]
#[ignore = "needs Chromium"]
fn names_stay_text_and_every_entry_of_every_map_opens() {
    let folder = tempfile::tempdir().unwrap();
    let model = "</script><img src=x onerror=alert(1)>";
    let scene =
        read(repo("tests/data/scenes/railing.scene.toml")).replace("models/railing.mdl", model);
    for name in ["<script>", "=1+1"] {
        std::fs::write(folder.path().join(format!("{name}.scene.toml")), &scene).unwrap();
    }
    linkwalk(&folder, ["walk", ".", &repo("maps"), "--kind", "all", "--out", "run"]).exits(0);
    let mut page = Browser::open(&folder.path().join("run/report.html"));
    for name in ["<script>", "=1+1"] {
        page.eval(&format!("$$('tbody a').find(link => link.textContent === {name:?}).click()"));
        assert_eq!(page.text("#trail"), format!("All maps / {name}"));
        assert!(page.text(".finding").starts_with(model));
        page.press("#trail a", "Enter", 13);
    }
    let open_all = "run.maps.flatMap(map => Object.entries(map.counts).flatMap(([list, count]) =>
        Array.from({ length: count }, (_, place) => {
            history.replaceState(null, '', '#' + new URLSearchParams({ map: map.name, [list]: place + 1 }));
            show();
            return $('h2').textContent.startsWith(place + 1) && !$('img');
        })))";
    let opened = page.eval(open_all);
    assert!(
        opened.as_array().is_some_and(|all| all.len() > 20 && all.iter().all(|one| one == true))
    );
    page.assert_quiet();
}
