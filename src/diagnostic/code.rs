//! The one table of error and warning codes. A code never changes its meaning.

macro_rules! codes {
    ($($name:ident $id:literal $meaning:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $(#[doc = $meaning] $name,)*
        }

        impl Code {
            /// Each code with what it means, as the manual lists them.
            #[cfg(test)]
            pub const ALL: &[(Code, &str)] = &[$((Code::$name, $meaning),)*];

            pub fn id(self) -> &'static str {
                match self {
                    $(Code::$name => $id,)*
                }
            }
        }
    };
}

impl Code {
    pub fn is_warning(self) -> bool {
        self.id().starts_with('W')
    }
}

codes! {
    // Files and YAML.
    Io "E001" "A file cannot be read or written.";
    Limit "E002" "The input is beyond one of the limits.";
    Yaml "E003" "The file is not well-formed YAML.";
    NeedsQuotes "E004" "Inside `{ }` or `[ ]`, an expression with a comma or a square bracket needs quotes.";
    SplitLiteral "E005" "A space before `#` turns the rest of a literal into a comment.";
    DuplicateKey "E006" "A key is written twice, perhaps in another letter case.";
    UnknownKey "E007" "A key means nothing in its place.";
    MissingValue "E008" "A key has no value, or a key that is needed is not there.";
    WrongValue "E009" "A key has a kind of value that it cannot take.";
    NewerFormat "E010" "The file is written for a newer scanloop.";

    // Expressions, names and types.
    Expression "E101" "An expression is not well formed.";
    Literal "E102" "A number or duration is malformed or too large.";
    UnknownName "E103" "A name is not declared in this diagram or macro.";
    UnknownType "E104" "No type, block type or function has this name.";
    UnknownPin "E105" "A block has no pin, param or output of this name.";
    MissingPin "E106" "A function or block lacks an input that it needs, or has too many.";
    DuplicateName "E107" "A name is declared twice.";
    ReservedName "E108" "A name is reserved, or cannot be written in an expression.";
    TypeMismatch "E109" "A value has a type that does not suit its place.";
    DoesNotFit "E110" "A constant does not fit the type that it meets.";
    DivisionByZero "E111" "A constant is divided by zero.";
    NotConstant "E112" "A constant is needed here.";
    UntypedLoop "E113" "Nothing gives a loop its type.";
    Loop "E114" "A loop of wires has no `DELAY` on it, or params depend on each other.";
    GridShape "E115" "A grid has the wrong shape, or stands where one value is needed.";
    OffGrid "E116" "A constant index is off the grid.";
    AmbiguousOutput "E117" "A block is read without saying which output.";
    RecursiveMacro "E118" "A macro is placed within itself.";
    CycleMismatch "E119" "A diagram is placed in one that has another `cycle`.";
    BadSetting "E120" "An option of a block, input or output has a value that it cannot take.";
    NotASignal "E121" "Only a signal can be set or forced.";
    Unused "W101" "Nothing reads a block or an input.";
    NotOnNumber "W102" "`NOT a = b` inverts the bits of the number `a` before comparing.";
    Unwired "W103" "An input of a placed block is left out, and reads zero or FALSE.";
    DoubtfulComment "W104" "A `//` comment looks like a division, or runs on into the next line.";
    ChainedComparison "W105" "`0 < n < 1` compares the BOOL `0 < n` with 1.";
    UnreachedState "W106" "No way leads to a state of a `STATES` block.";

    // Commands, tables and stored data.
    Usage "E201" "A command or option is used wrongly.";
    TableHeader "E202" "A table has no header, or a column that is unknown or repeated.";
    TableRow "E203" "A row of a table is malformed, or its scan is out of order.";
    TableValue "E204" "A cell of a table is not a value of its column's type.";
    AmbiguousNumber "E205" "A number in a table, such as `1,234`, can be read in two ways.";
    DamagedRetain "E206" "A retain file is damaged, or from a newer release.";
    RetainInUse "E207" "Another program is using a retain file, or has changed it.";
    EmptyRow "W201" "An empty row is passed over in a table that has one row per scan.";
    NotRestored "W202" "A retain file holds values that do not fit the diagram, or none at all.";
    AssumedMark "W203" "Only a table's delimiter says that the mark in a number like `1,234` is a decimal one.";
    FoldedRows "W204" "Rows of a table fall in one scan, so that the later overrides the earlier.";
    LateTable "W205" "A table's times start so late that they look like times of day, or Unix stamps.";
    WrongExtension "W206" "The name of an output file says another format than the one written.";
    HashRow "W207" "A row of a table is taken for a comment, though it looks like data.";
    OtherUnit "W208" "A table gives a column another `unit` than the diagram does. Nothing is converted.";
    Listen "E220" "The Modbus server cannot listen at an address.";
    OpenToNetwork "W220" "The Modbus server can be reached from other machines, and has no authentication.";
    NotMapped "W221" "A signal is left out of the Modbus map, or is not where its `at` says.";
    Backlog "W222" "`serve` has fallen over a second behind, and does not make up for it.";

    // Tests.
    BadTest "E301" "A test is not well formed.";
    NoTests "E302" "`scanloop test` found no test to run.";
    StaleSnapshot "W301" "A snapshot belongs to no test.";
    NothingToJudge "W302" "`explore` has no `always` rule to judge by, or a test's `vectors` judge nothing.";
    MissingVectors "W303" "`check` cannot read the table of a test, which `scanloop test` will need.";

    // Panels.
    BadPanel "E401" "A panel is not well formed.";

    // PLCopen XML.
    Xml "E501" "The file is not well-formed PLCopen XML.";
    WhichPou "E502" "The file has no such POU, or does not say which to import.";
    Unsupported "E503" "A POU needs something that a diagram cannot hold.";
    BadProgram "E504" "A POU's text or wiring is not well formed.";
    WrongWire "E505" "A pin or variable of a POU is given a value of the wrong type.";
    OrderMatters "W501" "A POU's results can depend on the order in which its drawn elements run.";
    LeftOut "W502" "Part of a project is left out, or runs otherwise than on its PLC.";
    DialectMatters "W503" "A POU's results can depend on its dialect, which the project does not settle.";

    // Export.
    NotExported "W701" "An exported program cannot hold a duration or an initial value of its diagram.";
}
