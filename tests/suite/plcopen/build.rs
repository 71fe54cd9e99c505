//! Writes PLCopen XML as the editors do.

/// A project as Beremiz saves it, with `Main` in a task of 10 ms.
pub fn beremiz(types: &str, pous: &[String], globals: &str) -> String {
    let task = r#"<task name="t" priority="0" interval="T#10ms"><pouInstance name="i" typeName="Main"/></task>"#;
    project("tc6_0201", "Unnamed", types, pous, &format!("{task}<globalVars>{}</globalVars>", variables(globals)))
}

/// A project as CODESYS exports it, with its globals in a list called `GVL`.
pub fn codesys(types: &str, pous: &[String], globals: &str) -> String {
    let task = r#"<task name="t" priority="1" interval="PT0.01S"><pouInstance name="Main" typeName=""/></task>"#;
    project(
        "tc6_0200",
        "CODESYS",
        types,
        pous,
        &format!(r#"{task}<globalVars name="GVL">{}</globalVars>"#, variables(globals)),
    )
}

fn project(namespace: &str, product: &str, types: &str, pous: &[String], resource: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<project xmlns="http://www.plcopen.org/xml/{namespace}">
<fileHeader companyName="" productName="{product}" productVersion="1" creationDateTime="2020-01-01T00:00:00"/>
<types><dataTypes>{types}</dataTypes><pous>
{}
</pous></types>
<instances><configurations><configuration name="config"><resource name="r">{resource}</resource></configuration></configurations></instances>
</project>
"#,
        pous.join("\n")
    )
}

/// `sections` is like `input a:BOOL b:INT=5 | local retain n:INT@%MW0 | returns INT`.
pub fn pou(kind: &str, name: &str, sections: &str, body: &str) -> String {
    let section = |text: &str| {
        let (role, rest) = text.trim().split_once(' ').unwrap();
        match rest.split_once(' ') {
            _ if role == "returns" => format!("<returnType>{}</returnType>", type_element(rest)),
            Some((flag @ ("retain" | "constant"), rest)) => {
                format!(r#"<{role}Vars {flag}="true">{}</{role}Vars>"#, variables(rest))
            }
            _ => format!("<{role}Vars>{}</{role}Vars>", variables(rest)),
        }
    };
    let interface: String = sections.split('|').map(section).collect();
    format!("<pou name=\"{name}\" pouType=\"{kind}\"><interface>{interface}</interface>\n<body>{body}</body></pou>")
}

pub fn main(sections: &str, body: &str) -> String {
    pou("program", "Main", sections, body)
}

fn variables(list: &str) -> String {
    let variable = |text: &str| {
        let (text, address) =
            text.split_once('@').map_or((text, String::new()), |(text, at)| (text, format!(r#" address="{at}""#)));
        let init = |value| format!(r#"<initialValue><simpleValue value="{value}"/></initialValue>"#);
        let (text, init) = text.split_once('=').map_or((text, String::new()), |(text, value)| (text, init(value)));
        let (name, ty) = text.split_once(':').unwrap_or((text, "BOOL"));
        format!("<variable name=\"{name}\"{address}><type>{}</type>{init}</variable>\n", type_element(ty))
    };
    list.split_whitespace().map(variable).collect()
}

fn type_element(name: &str) -> String {
    let built_in = ["BOOL", "INT", "UINT", "DINT", "WORD", "REAL", "TIME", "string", "array", "struct"];
    if built_in.contains(&name) { format!("<{name}/>") } else { format!(r#"<derived name="{name}"/>"#) }
}

/// `values` is like `idle run=10`.
pub fn enumeration(name: &str, values: &str) -> String {
    let value = |text: &str| match text.split_once('=') {
        Some((name, number)) => format!(r#"<value name="{name}" value="{number}"/>"#),
        None => format!(r#"<value name="{text}"/>"#),
    };
    let values: String = values.split(' ').map(value).collect();
    format!(r#"<dataType name="{name}"><baseType><enum><values>{values}</values></enum></baseType></dataType>"#)
}

pub fn st(text: &str) -> String {
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!(r#"<ST><xhtml xmlns="http://www.w3.org/1999/xhtml">{escaped}</xhtml></ST>"#)
}

/// An element's id, and the pin if it is a block.
pub type Wire = (usize, &'static str);

pub const RAIL: Wire = (0, "");

/// A drawn body. Each element is placed below the one before it.
pub struct Sheet {
    pub elements: Vec<String>,
}

fn wires(from: &[Wire]) -> String {
    let wire = |(id, pin): &Wire| format!(r#"<connection refLocalId="{id}" formalParameter="{pin}"/>"#);
    format!("<connectionPointIn>{}</connectionPointIn>", from.iter().map(wire).collect::<String>())
}

impl Sheet {
    pub fn new() -> Sheet {
        let mut sheet = Sheet { elements: Vec::new() };
        sheet.add("leftPowerRail", "", &[], "");
        sheet
    }

    pub fn add(&mut self, tag: &str, attributes: &str, from: &[Wire], inside: &str) -> Wire {
        let (id, wires) = (self.elements.len(), wires(from));
        let position = format!(r#"<position x="10" y="{}"/>"#, 20 * id);
        self.elements.push(format!("<{tag} localId=\"{id}\" {attributes}>{position}{wires}{inside}</{tag}>\n"));
        (id, "")
    }

    pub fn contact(&mut self, from: &[Wire], variable: &str, attributes: &str) -> Wire {
        self.add("contact", attributes, from, &format!("<variable>{variable}</variable>"))
    }

    pub fn coil(&mut self, from: &[Wire], variable: &str, attributes: &str) -> Wire {
        self.add("coil", attributes, from, &format!("<variable>{variable}</variable>"))
    }

    pub fn read(&mut self, expression: &str) -> Wire {
        self.add("inVariable", "", &[], &format!("<expression>{expression}</expression>"))
    }

    pub fn write(&mut self, from: Wire, variable: &str) {
        self.add("outVariable", "", &[from], &format!("<expression>{variable}</expression>"));
    }

    pub fn comment(&mut self, text: &str) {
        self.add("comment", "", &[], &format!("<content><p>{text}</p></content>"));
    }

    /// `what` is a type, or `instance:TYPE`. An input's name may have attributes after it.
    pub fn block(&mut self, what: &str, inputs: &[(&str, &[Wire])], outputs: &str) -> usize {
        let (instance, ty) = what.split_once(':').unwrap_or(("", what));
        let input = |(pin, from): &(&str, &[Wire])| {
            let (pin, attributes) = pin.split_once(' ').unwrap_or((pin, ""));
            format!(r#"<variable formalParameter="{pin}" {attributes}>{}</variable>"#, wires(from))
        };
        let inputs: String = inputs.iter().map(input).collect();
        let outputs: String = outputs.split(' ').map(|pin| format!(r#"<variable formalParameter="{pin}"/>"#)).collect();
        let pins = format!("<inputVariables>{inputs}</inputVariables><outputVariables>{outputs}</outputVariables>");
        self.add("block", &format!(r#"typeName="{ty}" instanceName="{instance}""#), &[], &pins).0
    }

    pub fn body(&self, language: &str) -> String {
        format!("<{language}>\n{}</{language}>", self.elements.concat())
    }
}
