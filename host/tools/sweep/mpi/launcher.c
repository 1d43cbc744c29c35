/* The only caller of MPI, whose default is to end every rank on an error. */
#include "tools/cli/launcher.h"

#include <mpi.h>
#include <time.h>

enum {
    LONGEST_PIECE = 1 << 16,
    TAG_MORE_FOLLOWS = 1,
    TAG_LAST_PIECE = 2
};

static Communicator ranks;

static int piece_of(size_t size)
{
    return size < LONGEST_PIECE ? (int)size : LONGEST_PIECE;
}

/* MPI's own wait spins, which would take a core from the ranks that still simulate. */
static void wait_idly(MPI_Request *request)
{
    for (int is_done = 0; MPI_Request_get_status(*request, &is_done, MPI_STATUS_IGNORE), !is_done;)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

static void broadcast(int root, void *bytes, size_t size)
{
    for (size_t done = 0; done < size; done += LONGEST_PIECE)
        MPI_Bcast((char *)bytes + done, piece_of(size - done), MPI_BYTE, root, MPI_COMM_WORLD);
}

static int least(int value)
{
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD, &request);
    wait_idly(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return value;
}

static void send_to_leader(const char *bytes, size_t size)
{
    for (bool is_last = false; !is_last; bytes += piece_of(size), size -= (size_t)piece_of(size)) {
        MPI_Request request;
        is_last = size <= LONGEST_PIECE;
        MPI_Isend(bytes, piece_of(size), MPI_BYTE, 0, is_last ? TAG_LAST_PIECE : TAG_MORE_FOLLOWS,
                  MPI_COMM_WORLD, &request);
        wait_idly(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

static bool receive(Text *message)
{
    static char piece[LONGEST_PIECE];
    MPI_Status status;
    int has_come = 0, size;
    /* A probe only starts the delivery of what has arrived since the last call to MPI. */
    for (int i = 0; i < 2 && !has_come; i++)
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &has_come, &status);
    for (bool is_last = !has_come; !is_last; is_last = status.MPI_TAG == TAG_LAST_PIECE) {
        MPI_Recv(piece, LONGEST_PIECE, MPI_BYTE, status.MPI_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD,
                 &status);
        MPI_Get_count(&status, MPI_BYTE, &size);
        text_append(message, piece, (size_t)size);
    }
    return has_come;
}

bool launcher_begin(char **argv, ShoalError *error)
{
    (void)argv, (void)error;
    int provided;
    MPI_Comm machine;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    ranks = (Communicator){
        .broadcast = broadcast, .least = least, .send = send_to_leader, .receive = receive};
    MPI_Comm_rank(MPI_COMM_WORLD, &ranks.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks.size);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &ranks.local_rank);
    MPI_Comm_free(&machine);
    return true;
}

const Communicator *launcher_ranks(void)
{
    return &ranks;
}

void launcher_end(void)
{
    least(0);
    MPI_Finalize();
}
