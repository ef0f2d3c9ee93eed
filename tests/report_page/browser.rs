//! Headless Chromium, driven by its DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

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

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    calls: u64,
    tab: Value,
    events: Vec<Value>,
    _profile: tempfile::TempDir,
}

impl Browser {
    pub fn open(page: &Path) -> Self {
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
    pub fn eval(&mut self, script: &str) -> Value {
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

    pub fn text(&mut self, selector: &str) -> String {
        self.eval(&format!("$({selector:?}).textContent")).as_str().unwrap().to_owned()
    }

    /// Presses a key on an element, as one who has no mouse would.
    pub fn press(&mut self, selector: &str, key: &str, code: u32) {
        self.eval(&format!("$({selector:?}).focus()"));
        let text = if key == "Enter" { "\r" } else { "" };
        for kind in ["keyDown", "keyUp"] {
            let event =
                json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text });
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// The text of each element that a selector finds.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        serde_json::from_value(self.eval(&format!("$$({selector:?}).map(one => one.textContent)")))
            .unwrap()
    }

    /// Clicks the middle of an element with the mouse, so whatever lies on top there gets the click.
    pub fn click(&mut self, selector: &str) {
        self.eval(&format!("$({selector:?}).scrollIntoView({{ block: 'nearest' }})"));
        let [x, y] = self.middle(selector);
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// In pixels from the window's top left corner.
    pub fn middle(&mut self, selector: &str) -> [f64; 2] {
        let middle = "(box => [box.x + box.width / 2, box.y + box.height / 2])";
        serde_json::from_value(
            self.eval(&format!("{middle}($({selector:?}).getBoundingClientRect())")),
        )
        .unwrap()
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let metrics =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", metrics);
    }

    /// Goes to what follows the `#` of the address.
    pub fn go(&mut self, choices: &str) {
        self.eval(&format!("location.hash = {choices:?}"));
    }

    pub fn filter(&mut self, name: &str, value: &str) {
        let select = format!("Object.assign($('#filter-{name}'), {{ value: {value:?} }})");
        self.eval(&format!("{select}.dispatchEvent(new Event('change'))"));
    }

    pub fn assert_quiet(&mut self) {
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
