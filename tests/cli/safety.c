/* An output appears whole or not at all, and nothing else is lost on the way. */
#include "tests/cli/shell.h"

Test(safety, a_file_size_limit_leaves_the_old_file)
{
    shell("for f in old.{png,jpg,npy,ppm,pfm,bmp,tga,hdr}; do\n"
          "  echo old >$f; before=$(ls -A)\n"
          "  (ulimit -f 1; fails 1 'File too large' pixweft sort scene.png -o $f)\n"
          "  is old \"$(<$f)\"; is \"$before\" \"$(ls -A)\"\n"
          "done\n");
}

Test(safety, a_full_disk_is_an_error)
{
    shell("for input in ramp.pgm scene.png; do\n"
          "  fails 1 'No space left' pixweft sort $input -o - >/dev/full\n"
          "  fails 1 'No space left' pixweft sort $input --format jpg -o /dev/full\n"
          "done\n"
          "fails 1 'No space left' pixweft info ramp.pgm >/dev/full\n"
          "fails 1 'No space left' pixweft --help >/dev/full\n");
}

Test(safety, a_closed_pipe_is_an_error)
{
    shell("fails 1 'Broken pipe' pixweft convert --type f32 --format npy scene.png -o - > >(:)\n");
}

Test(safety, closed_standard_streams_do_not_reach_a_file)
{
    shell("pixweft scale --gain 9 --type f32 --explain scene.png -o open.png 2>/dev/null\n"
          "pixweft scale --gain 9 --type f32 --explain scene.png -o closed.png 2>&- <&-\n"
          "cmp open.png closed.png\n"
          "closed() { pixweft \"$@\" >&-; }; fails 1 'cannot write' closed sort ramp.pgm -o -\n");
}

Test(safety, a_signal_leaves_the_old_file_and_no_other)
{
    shell("mkfifo in; echo old >x.ppm; before=$(ls -A)\n"
          "for signal in INT TERM HUP KILL; do\n"
          "  env --default-signal pixweft sort - -o x.ppm <in &\n"
          "  exec 3>in; cat rgb.ppm >&3; wait_for '.pixweft-*'\n"
          "  kill -$signal $!; status=0; wait $! || status=$?; exec 3>&-\n"
          "  is $signal \"$(kill -l $status)\"; is old \"$(<x.ppm)\"\n"
          "  [[ $signal == KILL ]] || is \"$before\" \"$(ls -A)\"\n"
          "done\n");
}

Test(safety, nohup_is_respected)
{
    shell(
        "mkfifo in; nohup pixweft sort - -o x.ppm <in &\n"
        "exec 3>in; cat rgb.ppm >&3; wait_for '.pixweft-*'\n"
        "kill -HUP $!; exec 3>&-; wait $!; is '10 20 30 100 100 100' \"$(tail_bytes 6 x.ppm)\"\n");
}

Test(safety, writing_over_the_input_keeps_its_permissions)
{
    shell("pixweft sort scene.png -o wanted.png; cp scene.png other.png; chmod 604 scene.png\n"
          "pixweft sort scene.png -o scene.png; pixweft sort other.png --in-place\n"
          "cmp scene.png wanted.png; cmp other.png wanted.png; is 604 \"$(stat -c %a scene.png)\"\n"
          "umask 027; pixweft sort ramp.pgm -o new.png; is 640 \"$(stat -c %a new.png)\"\n");
}

Test(safety, links_are_written_through)
{
    shell("mkdir a; ln -s real.pgm a/link.pgm; ln -s a/link.pgm link.pgm; ln -s loop.pgm loop.pgm\n"
          "pixweft sort ramp.pgm -o link.pgm; is 60 \"$(tail_bytes 1 a/real.pgm)\"\n"
          "pixweft sort --descending link.pgm --in-place; is 10 \"$(tail_bytes 1 a/real.pgm)\"\n"
          "(ulimit -f 1; fails 1 large pixweft sort scene.png -o link.pgm)\n"
          "is 10 \"$(tail_bytes 1 a/real.pgm)\"; [[ -L link.pgm && -L a/link.pgm ]]\n"
          "fails 1 'symbolic links' pixweft sort ramp.pgm -o loop.pgm\n");
}

Test(safety, fifos_and_open_files_are_written_through)
{
    shell("pixweft sort scene.png -o wanted.png\n"
          "mkfifo fifo; pixweft sort <(cat scene.png) -o fifo & cmp fifo wanted.png; wait $!\n"
          "[[ -p fifo ]]; pixweft sort scene.png -o /dev/stdout | cmp - wanted.png\n"
          "echo first >log; pixweft sort scene.png -o /dev/stdout >>log\n"
          "{ echo first; cat wanted.png; } | cmp - log\n");
}

Test(safety, a_file_name_does_not_make_folders)
{
    shell("fails 1 'missing/x.png: cannot write: No such' pixweft sort ramp.pgm -o missing/x.png\n"
          "fails 1 'cannot make the folder' pixweft sort ramp.pgm -o 'rgb.ppm/a/{}.png'\n");
}
