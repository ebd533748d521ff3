/* A stand-in for a page that has one thread: no other starts, so nothing is ever waited for. */
#ifndef PIXWEFT_WEB_PTHREAD_H
#define PIXWEFT_WEB_PTHREAD_H

typedef int pthread_t, pthread_mutex_t, pthread_cond_t;

#define pthread_self() 0
#define pthread_equal(one, other) ((one) == (other))
#define pthread_mutex_init(mutex, attributes) (void)(mutex)
#define pthread_mutex_lock(mutex) (void)(mutex)
#define pthread_mutex_unlock(mutex) (void)(mutex)
#define pthread_mutex_destroy(mutex) (void)(mutex)
#define pthread_cond_init(condition, attributes) (void)(condition)
#define pthread_cond_wait(condition, mutex) (void)(condition)
#define pthread_cond_signal(condition) (void)(condition)
#define pthread_cond_broadcast(condition) (void)(condition)
#define pthread_cond_destroy(condition) (void)(condition)

#endif
