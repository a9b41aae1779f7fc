! Solves a system through <furl/la/c.h>, as docs/drop-in.md shows.
program solve
  use iso_c_binding
  implicit none

  type, bind(c) :: furl_matrix
    type(c_ptr) :: entries
    integer(c_int64_t) :: rows, columns, ld, tile
    integer(c_int32_t) :: grid_rows, grid_columns
    character(c_char) :: precision
  end type

  interface
    type(c_ptr) function furl_create() bind(c)
      import
    end function
    subroutine furl_destroy(context) bind(c)
      import
      type(c_ptr), value :: context
    end subroutine
    integer(c_int64_t) function furl_posv(context, uplo, a, b) bind(c)
      import
      type(c_ptr), value :: context
      character(c_char), value :: uplo
      type(furl_matrix) :: a, b
    end function
  end interface

  real(c_double), target :: a(2, 2) = reshape([4, 1, 1, 3], [2, 2]), b(2) = [6, 7]
  type(c_ptr) :: context
  integer(c_int64_t) :: info

  context = furl_create()
  info = furl_posv(context, 'L', furl_matrix(c_loc(a), 2, 2, 2, 64, 1, 1, 'd'), &
                                 furl_matrix(c_loc(b), 2, 1, 2, 64, 1, 1, 'd'))
  call furl_destroy(context)
  if (info /= 0 .or. .not. all(abs(b - [1, 2]) < 1e-14)) error stop 'wrong solution'
end program
