#ifndef FRAGPOOL_VERSION_H
#define FRAGPOOL_VERSION_H

/* Of these headers, for C and C++. */
#define FRAGPOOL_VERSION_MAJOR 0
#define FRAGPOOL_VERSION_MINOR 4
#define FRAGPOOL_VERSION_PATCH 0

#endif
