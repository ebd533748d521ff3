import QtQuick 2.12
import org.shotcut.qml 1.0

Metadata {
    type: Metadata.Filter
    name: "Pixel sort"
    mlt_service: "frei0r.pixweft_sort"
    qml: "ui.qml"

    keyframes {
        parameters: [
            Parameter { name: "Low"; property: "low"; isCurve: true; minimum: 0; maximum: 1 },
            Parameter { name: "High"; property: "high"; isCurve: true; minimum: 0; maximum: 1 },
            Parameter { name: "Amount"; property: "amount"; isCurve: true; minimum: 0; maximum: 1 },
            Parameter { name: "Angle"; property: "angle"; isCurve: true; minimum: 0; maximum: 1 },
            Parameter { name: "Centre X"; property: "center_x"; isCurve: true; minimum: 0; maximum: 1 },
            Parameter { name: "Centre Y"; property: "center_y"; isCurve: true; minimum: 0; maximum: 1 },
            Parameter { name: "Length"; property: "length"; isCurve: true; minimum: 0; maximum: 1 },
            Parameter { name: "Jitter"; property: "jitter"; isCurve: true; minimum: 0; maximum: 1 }
        ]
    }
}
