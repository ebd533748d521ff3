/* Files that appear whole or not at all, through the library's own calls. */
#include "tests/io/support.h"
#include <glob.h>
#include <stdlib.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACL "system.posix_acl_access"

static char folder[] = P_tmpdir "/pixweft-XXXXXX";

static void enter_folder(void)
{
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
    pxw_image old = image_of(1, 1, 1, PXW_U8, "o");
    cr_assert_eq(pxw_save(test_io(), "x.PGM", &old, NULL), PXW_OK);
}

static void leave_folder(void)
{
    unlink("x.PGM");
    unlink("x.PGM.~1~");
    unlink("x.PGM.~2~");
    rmdir(folder);
}

TestSuite(outputs, .init = enter_folder, .fini = leave_folder);

static void expect_only(uint8_t sample)
{
    glob_t found;
    cr_expect_eq(glob(".pixweft-*", 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
    pxw_image image;
    pxw_context *context = pxw_context_create();
    cr_assert_eq(pxw_load(test_io(), "x.PGM", NULL, &image), PXW_OK);
    EXPECT_U8(image, 1, 1, 1, sample);
    pxw_image_free(context, &image);
    pxw_context_destroy(context);
}

static pxw_io *begin_new(void)
{
    pxw_io *io = pxw_io_create();
    FILE *stream;
    cr_assert_eq(pxw_begin_file(io, "x.PGM", &stream), PXW_OK);
    cr_assert_geq(fputs("P5 1 1 255 n", stream), 0);
    return io;
}

Test(outputs, change_only_when_kept)
{
    pxw_io *io = begin_new();
    cr_expect_eq(pxw_end_file(io, false), PXW_OK);
    pxw_io_destroy(io);
    pxw_io_destroy(begin_new());
    expect_only('o');
    io = begin_new();
    cr_expect_eq(pxw_end_file(io, true), PXW_OK);
    pxw_io_destroy(io);
    expect_only('n');
}

Test(outputs, that_are_abandoned_never_appear)
{
    pxw_io *io = begin_new();
    FILE *stream;
    pxw_abandon_files(io);
    expect_only('o');
    cr_expect_eq(pxw_end_file(io, true), PXW_ERROR_FILE);
    cr_expect_eq(pxw_begin_file(io, "x.PGM", &stream), PXW_ERROR_FILE);
    pxw_io_destroy(io);
    expect_only('o');
}

static uint8_t last_byte_of(const char *path)
{
    FILE *file = fopen(path, "rb");
    cr_assert(file && fseek(file, -1, SEEK_END) == 0);
    int byte = fgetc(file);
    cr_assert_eq(fclose(file), 0);
    return (uint8_t)byte;
}

Test(outputs, backups_take_the_next_free_number)
{
    pxw_save_params params = save_as(PXW_FORMAT_PGM);
    params.backup = params.durable = true;
    pxw_image second = image_of(1, 1, 1, PXW_U8, "2"), third = image_of(1, 1, 1, PXW_U8, "3");
    cr_assert_eq(pxw_save(test_io(), "x.PGM", &second, &params), PXW_OK);
    cr_expect_str_eq(pxw_backup_path(test_io()), "x.PGM.~1~");
    FILE *stream;
    cr_assert_eq(pxw_begin_file(test_io(), "x.PGM", &stream), PXW_OK);
    cr_assert_eq(pxw_save_stream(test_io(), stream, &third, &params), PXW_OK);
    cr_assert_eq(pxw_end_file(test_io(), true), PXW_OK);
    cr_expect_str_eq(pxw_backup_path(test_io()), "x.PGM.~2~");
    cr_expect(last_byte_of("x.PGM.~1~") == 'o' && last_byte_of("x.PGM.~2~") == '2');
    expect_only('3');

    cr_assert_eq(unlink("x.PGM"), 0);
    cr_expect_eq(pxw_save(test_io(), "x.PGM", &third, &params), PXW_OK);
    cr_expect_null(pxw_backup_path(test_io()));
}

Test(outputs, a_backup_can_be_asked_for_at_the_end)
{
    for (int backup = 0; backup < 2; backup++) {
        pxw_io *io = begin_new();
        pxw_protect_file(io, backup);
        cr_expect_eq(pxw_end_file(io, true), PXW_OK);
        cr_expect_eq(pxw_backup_path(io) != NULL, backup);
        cr_expect_eq(unlink("x.PGM.~1~") == 0, backup);
        pxw_io_destroy(io);
    }
}

Test(outputs, keep_an_access_control_list)
{
    /* A version, then rights and an id each for the owner, one user, the group, mask and others. */
    const uint32_t acl[] = {2, 0x60001, ~0U, 0x40002, getuid(), 4, ~0U, 0x40010, ~0U, 0x20, ~0U};
    uint32_t got[COUNT(acl)];
    if (setxattr("x.PGM", ACL, acl, sizeof acl, 0) != 0)
        cr_skip_test("this file system has no ACLs");
    pxw_io *io = begin_new();
    cr_expect_eq(pxw_end_file(io, true), PXW_OK);
    pxw_io_destroy(io);
    cr_assert_eq(getxattr("x.PGM", ACL, got, sizeof got), (ssize_t)sizeof acl);
    cr_expect_arr_eq(got, acl, sizeof acl);
}

Test(outputs, keep_extended_attributes)
{
    char got[8] = "";
    if (setxattr("x.PGM", "user.rating", "5", 1, 0) != 0 ||
        setxattr("x.PGM", "user.empty", "", 0, 0) != 0)
        cr_skip_test("this file system has no extended attributes");
    pxw_io *io = begin_new();
    cr_expect_eq(pxw_end_file(io, true), PXW_OK);
    pxw_io_destroy(io);
    expect_only('n');
    cr_expect(getxattr("x.PGM", "user.rating", got, sizeof got) == 1 && got[0] == '5');
    cr_expect_eq(getxattr("x.PGM", "user.empty", got, sizeof got), 0);
}

Test(outputs, a_missing_input_gives_the_systems_reason_and_no_image)
{
    pxw_image image = {.width = 9};
    cr_expect_eq(pxw_load(test_io(), "absent", NULL, &image), PXW_ERROR_FILE);
    cr_expect(strstr(pxw_io_error(test_io()), "No such file") && image.width == 0);
}
