<!DOCTYPE kpartgui>
<effect LC_NUMERIC="C" tag="frei0r.pixweft_sort" id="frei0r.pixweft_sort">
    <name>Pixel sort</name>
    <description>Sorts pixels along lines, rays, circles and contours</description>
    <author>pixweft</author>
    <parameter type="list" name="line" default="columns" paramlist="columns;rows;angle;rays;circles;spiral;flow;image">
        <paramlistdisplay>Columns,Rows,Angle,Rays,Circles,Spiral,Flow,Whole image</paramlistdisplay>
        <name>Line</name>
    </parameter>
    <parameter type="list" name="key" default="luminance" paramlist="luminance;lightness;value;minimum;intensity;saturation;hue;red;green;blue;alpha">
        <paramlistdisplay>Luminance,Lightness,Value,Minimum,Intensity,Saturation,Hue,Red,Green,Blue,Alpha</paramlistdisplay>
        <name>Key</name>
    </parameter>
    <parameter type="animated" name="low" default="0.25" min="0" max="100" factor="100" decimals="1" suffix="%">
        <name>Low</name>
    </parameter>
    <parameter type="animated" name="high" default="0.8" min="0" max="100" factor="100" decimals="1" suffix="%">
        <name>High</name>
    </parameter>
    <parameter type="animated" name="amount" default="1" min="0" max="100" factor="100" decimals="1" suffix="%">
        <name>Amount</name>
    </parameter>
    <parameter type="animated" name="angle" default="0.125" min="0" max="360" factor="360" decimals="1" suffix="°">
        <name>Angle</name>
    </parameter>
    <parameter type="animated" name="center_x" default="0.5" min="0" max="100" factor="100" decimals="1" suffix="%">
        <name>Centre X</name>
    </parameter>
    <parameter type="animated" name="center_y" default="0.5" min="0" max="100" factor="100" decimals="1" suffix="%">
        <name>Centre Y</name>
    </parameter>
    <parameter type="animated" name="length" default="0" min="0" max="100" factor="100" decimals="1" suffix="%">
        <name>Length</name>
    </parameter>
    <parameter type="animated" name="jitter" default="1" min="0" max="100" factor="100" decimals="1" suffix="%">
        <name>Jitter</name>
    </parameter>
    <parameter type="bool" name="descending" default="0">
        <name>Descending</name>
    </parameter>
    <parameter type="bool" name="percentiles" default="0">
        <name>Low and high are percentiles</name>
    </parameter>
    <parameter type="bool" name="show_selection" default="0">
        <name>Show the selection</name>
    </parameter>
    <parameter type="animated" name="grain" default="0.003" min="0" max="5" factor="100" decimals="2" suffix="%">
        <name>Grain</name>
    </parameter>
    <parameter type="animated" name="mix" default="1" min="0" max="100" factor="100" decimals="1" suffix="%">
        <name>Mix</name>
    </parameter>
    <parameter type="list" name="look" default="none" paramlist="none;melt;paint;rain;burst;vortex;tide;glitch;prism;veil;glass;shards;flame">
        <paramlistdisplay>None,Melt,Paint,Rain,Burst,Vortex,Tide,Glitch,Prism,Veil,Glass,Shards,Flame</paramlistdisplay>
        <name>Look</name>
    </parameter>
</effect>
