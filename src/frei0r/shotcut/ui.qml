import QtQuick 2.12
import QtQuick.Controls 2.12
import QtQuick.Layouts 1.12
import Shotcut.Controls 1.0 as Shotcut

Item {
    id: panel

    readonly property var choices: [
        { name: "look", label: "Look", all: ["none", "melt", "paint", "rain", "burst", "vortex", "tide", "glitch", "prism", "veil", "glass", "shards", "flame"] },
        { name: "line", label: "Line", all: ["columns", "rows", "angle", "rays", "circles", "spiral", "flow", "image"] },
        { name: "key", label: "Key", all: ["luminance", "lightness", "value", "minimum", "intensity", "saturation", "hue", "red", "green", "blue", "alpha"] }
    ]
    readonly property var numbers: [
        { name: "low", label: "Low", initial: 0.25 },
        { name: "high", label: "High", initial: 0.8 },
        { name: "amount", label: "Amount", initial: 1 },
        { name: "angle", label: "Angle", initial: 0.125, full: 360, unit: "°" },
        { name: "center_x", label: "Centre X", initial: 0.5 },
        { name: "center_y", label: "Centre Y", initial: 0.5 },
        { name: "length", label: "Length", initial: 0 },
        { name: "jitter", label: "Jitter", initial: 1 },
        { name: "grain", label: "Grain", initial: 0.003, most: 5 },
        { name: "mix", label: "Mix", initial: 1 }
    ]
    readonly property var switches: [
        { name: "descending", label: "Descending", initial: 0 },
        { name: "percentiles", label: "Low and high are percentiles", initial: 0 },
        { name: "show_selection", label: "Show the selection", initial: 0 }
    ]

    // While the controls follow the filter, and so must not set it.
    property bool following: true
    signal follow

    function frame() {
        return Math.max(producer.position - (filter.in - producer.in), 0);
    }

    function refresh() {
        following = true;
        follow();
        following = false;
    }

    width: 350
    height: rows.implicitHeight + 16
    Component.onCompleted: {
        if (filter.isNew) {
            choices.forEach(choice => filter.set(choice.name, choice.all[0]));
            numbers.concat(switches).forEach(control => filter.set(control.name, control.initial));
        }
        refresh();
    }

    Connections {
        target: producer
        function onPositionChanged() { refresh(); }
    }

    Connections {
        target: filter
        function onPropertyChanged() { refresh(); }
    }

    ColumnLayout {
        id: rows
        anchors { left: parent.left; right: parent.right; top: parent.top; margins: 8 }

        Repeater {
            model: choices.length

            RowLayout {
                readonly property var control: choices[index]

                Label { text: control.label; Layout.preferredWidth: 70 }
                Shotcut.ComboBox {
                    id: list
                    model: control.all
                    onActivated: filter.set(control.name, currentText)
                }
                Connections {
                    target: panel
                    function onFollow() { list.currentIndex = control.all.indexOf(filter.get(control.name)); }
                }
            }
        }

        Repeater {
            model: numbers.length

            RowLayout {
                readonly property var control: numbers[index]
                readonly property real full: control.full || 100

                // Afresh, the values so far are dropped: a constant would stay as a first keyframe.
                function store(afresh) {
                    const share = slider.value / full;
                    const position = keyed.checked ? frame() : -1;
                    if (afresh)
                        filter.resetProperty(control.name);
                    filter.set(control.name, share, position);
                }

                Label { text: control.label; Layout.preferredWidth: 70 }
                Shotcut.SliderSpinner {
                    id: slider
                    minimumValue: 0
                    maximumValue: control.most || full
                    decimals: control.most ? 2 : 1
                    suffix: control.unit || " %"
                    onValueChanged: if (!following) store(!keyed.checked)
                }
                Shotcut.UndoButton { onClicked: slider.value = control.initial * full }
                Shotcut.KeyframesButton { id: keyed; onToggled: store(true) }
                Connections {
                    target: panel
                    function onFollow() {
                        slider.value = filter.getDouble(control.name, frame()) * full;
                        keyed.checked = filter.keyframeCount(control.name) > 0;
                    }
                }
            }
        }

        Repeater {
            model: switches.length

            CheckBox {
                id: box
                readonly property var control: switches[index]

                text: control.label
                onToggled: filter.set(control.name, checked ? 1 : 0)
                Connections {
                    target: panel
                    function onFollow() { box.checked = filter.getDouble(box.control.name) >= 0.5; }
                }
            }
        }
    }
}
